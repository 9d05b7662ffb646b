package explain

import (
	"path"
	"strconv"
	"strings"

	"cairn/judge/internal/memo"
)

// This file chooses among a C or C++ compiler's warnings. They can quote any file of the
// build, so each is put in the judge's own words.

// WarningOptions ask GCC or Clang for those that are not given by default.
func WarningOptions() []string { return []string{"-Wreturn-type", "-Wuninitialized", "-Wformat"} }

var (
	warning = memo.Regexp(`^(.+?):(\d+):\d+: (?:warning|error): (.*) \[-W(?:error[=,](?:-W)?)?([\w-]+)=?\]$`)
	// GCC names the function before its warnings. A lambda has no name.
	inFunction = memo.Regexp(`^(?:.+?: )?In (?:lambda function|(?:[\w ]*function|instantiation of) '([^']*))`)
	calledName = memo.Regexp(`(\w+)\(`)
	quotedName = memo.Regexp(`'(\w+)[^']*'`)
	// formatTypes matches GCC's words for a wrong argument.
	formatTypes = memo.Regexp(`^format '(%[^']+)' expects argument of type '([^']+)'.*? has type ` +
		`(?:'[^']+' \{aka )?'([^']+)'`)
	builtInType = memo.Regexp(`^(?:const|unsigned|signed|long|short|int|char|float|double|bool|void|[ *])+$`)
	// sameBits removes the differences of type that printf and scanf get right on 64-bit Linux.
	sameBits    = memo.Regexp(`\b(?:unsigned|signed|const) | |\[\d*\]|[()]`)
	plainQuotes = strings.NewReplacer("‘", "'", "’", "'")
)

// Warnings returns those of a compiler's warnings that point at bugs in the author's files.
// own gives the text of such a file, and "" for any other.
func Warnings(printed string, own func(file string) string) (hints []Hint) {
	var function string
	for line := range strings.Lines(plainQuotes.Replace(printed)) {
		if match := inFunction().FindStringSubmatch(line); match != nil {
			function = ""
			if !strings.Contains(match[1], "operator") {
				function = group(calledName, match[1]+"(") // C's has no parameters
			}
		}
		match := warning().FindStringSubmatch(strings.TrimSpace(line))
		if match == nil {
			continue
		}
		file := path.Clean(match[1])
		number, _ := strconv.Atoi(match[2])
		source := own(file)
		if source == "" || number > strings.Count(source, "\n")+1 {
			continue
		}
		if message := reword(match[4], match[3], function, source); message != "" {
			hints = append(hints, Hint{file, number, message})
		}
	}
	return Few(hints)
}

// reword returns "" for a warning that is not worth showing.
func reword(option, said, function, source string) string {
	ifWritten := func(word, otherwise string) string {
		if word != "" && strings.Contains(source, word) {
			return word
		}
		return otherwise
	}
	switch option {
	case "return-type":
		// A main that was renamed for a driver never runs.
		isMain := function == "main" || strings.HasPrefix(function, "own_main")
		if !isMain && strings.Contains(said, "non-void") {
			return ifWritten(function, "the function") + " can end without returning a value"
		}
	case "uninitialized":
		return ifWritten(group(quotedName, said), "a variable") + " is used before it is given a value"
	case "maybe-uninitialized", "sometimes-uninitialized":
		if name := ifWritten(group(quotedName, said), ""); name != "" {
			return name + " may be used before it is given a value"
		}
	case "format", "format-insufficient-args":
		return rewordFormat(said, ifWritten)
	case "format-extra-args":
		return "there are more arguments than the format uses"
	case "return-local-addr", "return-stack-address":
		return "the address of a local variable is returned, and is not valid afterwards"
	case "div-by-zero", "division-by-zero":
		return "this divides by zero"
	case "overflow", "integer-overflow", "shift-count-overflow":
		return "the value does not fit in its type"
	case "aggressive-loop-optimizations":
		return "a turn of this loop overflows, or goes past the end of an array"
	}
	return ""
}

func rewordFormat(said string, ifWritten func(word, otherwise string) string) string {
	match := formatTypes().FindStringSubmatch(said)
	switch {
	case match != nil:
	case strings.Contains(said, "expects a matching"), strings.Contains(said, "conversions than"):
		return "the format needs more arguments than it is given"
	case strings.Contains(said, "specifies type"):
		return "the format does not match the type of its argument"
	default:
		return ""
	}
	format, wanted, given := "the format"+strings.TrimSuffix(" "+ifWritten(match[1], ""), " "), match[2], match[3]
	bits := func(name string) string {
		return strings.Replace(sameBits().ReplaceAllString(name, ""), "longlong", "long", 1)
	}
	switch {
	case bits(wanted) == bits(given):
		return ""
	case bits(wanted) == bits(given)+"*":
		return format + " needs an address: is an & missing?"
	case builtInType().MatchString(wanted + given):
		return format + " is for " + wanted + ", but its argument is " + given
	}
	return format + " does not match the type of its argument"
}
