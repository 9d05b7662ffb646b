//go:build linux

package lang

import (
	"fmt"
	"os/exec"
	"testing"
)

// Which features each Python has depends on the machine, so the two are asked.
func TestPyPyGivesWayWhereOnlyCPythonCanRunTheSource(t *testing.T) {
	t.Parallel()
	b := shared(t)
	pypy, cpython := read(t, b, "a.py", "#!pypy3").Toolchain, read(t, b, "a.py", "1").Toolchain
	for i, source := range []string{
		"import sys\nsys.getrefcount(1)",
		"from sys import *\ngetrefcount(1)",
		"import tomllib",
		"from itertools import pairwise as pairs",
		"match 1:\n  case 1: pass",
		"n = 5\nn.bit_count()",
		"import collections as c\nc.Counter().total()",
		"from bisect import *\nbisect_left([], 1, key=abs)",
		"import dataclasses\ndataclasses.dataclass(slots=True)",
		"zip([], strict=True)",
		"def f(n: int | None): pass",
		"(5).to_bytes(1)",
		// None of these needs CPython.
		"import heapq, math, os.path\nprint(math.gcd(4, 6) | 1, sorted([], key=abs), os.path.join('a'))",
		"import functools, decimal\nfunctools.lru_cache(None)(abs).cache_clear()\ndecimal.getcontext().prec",
		"# import numpy\nmatch = 'pairwise'",
		"class A:\n  def bit_count(self): self.total = 0\nA().bit_count()",
		"try: from itertools import pairwise\nexcept ImportError: pass",
		"hasattr(int, 'bit_count') and (1).bit_count()",
		"from __future__ import annotations\ndef f(n: int | None): pass",
		"import no_such_module",
	} {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			if i%6 != 0 {
				onlyInCI(t)
			}
			t.Parallel()
			path, want := write(t, t.TempDir(), "a.py", source), "pypy"
			if exec.Command(pypy.Path, path).Run() != nil && exec.Command(cpython.Path, path).Run() == nil {
				want = "python"
			}
			if got := readCode(t, b, Code{Path: path, PreferPyPy: true}).Toolchain.ID; got != want {
				t.Errorf("%s\ngot %s, want %s", source, got, want)
			}
		})
	}
}
