package num

import (
	"math/big"
	"testing"

	"pgregory.net/rapid"
)

func TestIntAgreesWithBig(t *testing.T) {
	anyNum := rapid.Custom(func(t *rapid.T) Int {
		return Of(rapid.Int().Draw(t, "a")).Mul(Of(rapid.Int().Draw(t, "b"))).Add(Of(rapid.Int().Draw(t, "c")))
	})
	rapid.Check(t, func(t *rapid.T) {
		a, b := anyNum.Draw(t, "x"), anyNum.Draw(t, "y")
		check := func(op string, got Int, want *big.Int) {
			if want.CmpAbs(Huge.big()) > 0 {
				want.Mul(Huge.big(), big.NewInt(int64(want.Sign())))
			}
			if got.String() != want.String() {
				t.Fatalf("%v %s %v = %v, want %v", a, op, b, got, want)
			}
		}
		check("-", a.Sub(b), new(big.Int).Sub(a.big(), b.big()))
		check("*", a.Mul(b), new(big.Int).Mul(a.big(), b.big()))
		if Zero.Less(b) {
			check("/", a.Div(b), new(big.Int).Div(a.big(), b.big()))
		}
		places := rapid.IntRange(0, MaxPlaces).Draw(t, "places")
		if back, ok := Parse([]byte(a.Text(places)), places); !ok || back != a {
			t.Fatalf("%s reads back as %v", a.Text(places), back)
		}
	})
}
