package config

import (
	"strings"
	"testing"
	"time"
)

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"1s": time.Second, "1.5s": 1500 * time.Millisecond, ".5 S": 500 * time.Millisecond,
		" 250 ms ": 250 * time.Millisecond,
		"2sec":     2 * time.Second, "1m30s": 90 * time.Second, "2min": 2 * time.Minute, "24h": 24 * time.Hour,
	} {
		var got, back Duration
		if err := got.Set(text); err != nil || got != Duration(want) || back.Set(got.String()) != nil || back != got {
			t.Errorf("%q: got %s (%v), then %s", text, got, err, back)
		}
	}
	for text, want := range map[string]string{
		"1": "no unit", "0": "no unit", "0s": "more than zero", "-1s": "not a positive", "": "not a positive",
		"1,5s": "not a positive", "1MB": "unknown unit", "25h": "too large",
		strings.Repeat("9", 400) + "s": "too large",
	} {
		got := Duration(7)
		if err := got.Set(text); err == nil || !strings.Contains(err.Error(), want) || got != 7 {
			t.Errorf("%q: got %s and %v, want %q", text, got, err, want)
		}
	}
}

func TestSizes(t *testing.T) {
	for text, want := range map[string]Size{
		"32MB": 32 << 20, "32MiB": 32 << 20, "32768KB": 32 << 20, "32 m": 32 << 20, "1.5gb": 1536 << 20,
		"1025B": 1025, "1024GB": 1 << 40,
	} {
		var got, back Size
		if err := got.Set(text); err != nil || got != want || back.Set(got.String()) != nil || back != got {
			t.Errorf("%q: got %s (%v), then %s", text, got, err, back)
		}
	}
	for text, want := range map[string]string{
		"32": "no unit", "0MB": "more than zero", "0.1B": "more than zero", "-1MB": "not a positive",
		"1s": "unknown unit", "1025GB": "too large", "MB": "not a positive",
	} {
		got := Size(7)
		if err := got.Set(text); err == nil || !strings.Contains(err.Error(), want) || got != 7 {
			t.Errorf("%q: got %s and %v, want %q", text, got, err, want)
		}
	}
}
