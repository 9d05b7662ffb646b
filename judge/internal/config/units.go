package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"cairn/judge/internal/memo"
)

// A Duration is a positive length of time, written with its unit: "1s".
type Duration time.Duration

// A Size is a positive number of bytes, written with its unit: "32MB". As on
// contest sites, units are powers of 1024.
type Size int64

var quantity = memo.Regexp(`^([0-9]+\.?[0-9]*|\.[0-9]+)\s*([A-Za-z]*)$`)

var durationUnits = map[string]float64{"ms": 1e6, "s": 1e9, "sec": 1e9, "m": 60e9, "min": 60e9, "h": 3600e9}

var sizeUnits = map[string]float64{
	"b": 1,
	"k": 1 << 10, "kb": 1 << 10, "kib": 1 << 10,
	"m": 1 << 20, "mb": 1 << 20, "mib": 1 << 20,
	"g": 1 << 30, "gb": 1 << 30, "gib": 1 << 30,
}

// The largest values, which leave room to multiply them.
const (
	maxDuration = 24 * time.Hour
	maxSize     = 1 << 40
)

func parseQuantity(text string, units map[string]float64, most float64, example string) (int64, error) {
	match := quantity().FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return 0, fmt.Errorf("%q is not a positive number with a unit: write it like %s", text, example)
	}
	if match[2] == "" {
		return 0, fmt.Errorf("%s has no unit: write it like %s", match[1], example)
	}
	unit, known := units[strings.ToLower(match[2])]
	if !known {
		return 0, fmt.Errorf("%q has the unknown unit %q: write it like %s", text, match[2], example)
	}
	number, _ := strconv.ParseFloat(match[1], 64)
	switch value := math.Round(number * unit); {
	case value < 1:
		return 0, fmt.Errorf("%q must be more than zero: write it like %s", text, example)
	case value > most:
		return 0, fmt.Errorf("%q is too large: write it like %s", text, example)
	default:
		return int64(value), nil
	}
}

// Set reads a command-line value.
func (d *Duration) Set(text string) error {
	if compound, err := time.ParseDuration(text); err == nil && compound > 0 && compound <= maxDuration {
		*d = Duration(compound)
		return nil
	}
	value, err := parseQuantity(text, durationUnits, float64(maxDuration), `"1s" or "500ms"`)
	if err == nil {
		*d = Duration(value)
	}
	return err
}

// Set reads a command-line value.
func (s *Size) Set(text string) error {
	value, err := parseQuantity(text, sizeUnits, maxSize, `"32MB" or "512KB"`)
	if err == nil {
		*s = Size(value)
	}
	return err
}

// UnmarshalTOML takes a bare number too, in order to say that it has no unit.
func (d *Duration) UnmarshalTOML(value any) error { return d.Set(fmt.Sprint(value)) }

// UnmarshalTOML takes a bare number too, in order to say that it has no unit.
func (s *Size) UnmarshalTOML(value any) error { return s.Set(fmt.Sprint(value)) }

// Type names the value in help.
func (Duration) Type() string { return "time" }

// Type names the value in help.
func (Size) Type() string { return "size" }

func (d Duration) String() string {
	if d == 0 {
		return ""
	}
	return time.Duration(d).String()
}

func (s Size) String() string {
	if s == 0 {
		return ""
	}
	for i, name := range []string{"GB", "MB", "KB"} {
		if unit := Size(1) << (30 - 10*i); s%unit == 0 {
			return fmt.Sprint(int64(s/unit), name)
		}
	}
	return fmt.Sprint(int64(s), "B")
}

// A Count is a positive whole number.
type Count int

// UnmarshalTOML refuses zero, which would otherwise read as "not set".
func (c *Count) UnmarshalTOML(value any) error {
	const most = 100000
	number, ok := value.(int64)
	if !ok || number < 1 || number > most {
		return fmt.Errorf("%#v is not a whole number from 1 to %d", value, most)
	}
	*c = Count(number)
	return nil
}
