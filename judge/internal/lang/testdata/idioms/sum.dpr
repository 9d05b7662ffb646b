{$APPTYPE CONSOLE}
uses SysUtils, Math, Classes;

function Depth(n: Integer): Integer;
begin
  if n = 0 then Result := 0 else Result := Depth(n - 1) + 1
end;

var a, b: Integer;
begin
  Read(a, b);
  {$IFDEF ONLINE_JUDGE}
  WriteLn(IntToStr(Max(Depth(500000) - 500000, a + b)))
  {$ENDIF}
end.
