package inputspec

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// A composer builds random formats. Many are impossible, and some do not parse.
type composer struct {
	random
	names int
}

func (c *composer) pick(options ...string) string { return options[c.below(len(options))] }

func (c *composer) name() string {
	c.names++
	return fmt.Sprint("v", c.names)
}

func (c *composer) count(small []string) string {
	if len(small) == 0 || c.oneIn(6) {
		return fmt.Sprint(c.below(5))
	}
	return fmt.Sprintf(c.pick("%s", "%s", "%s", "%s", "%s+1", "%s-1", "2*%s", "%s/2", "min(%s, 3)", "max(0, 6-%s)"), c.pick(small...))
}

func (c *composer) values(small []string) string {
	return c.pick("0..1", "-5..5", "1..1e9", "0..2^64-1", "-2^63..2^63-1", "-1..1 with 2 decimals", "[a-e]",
		"1.."+c.count(small), c.count(small)+"..20")
}

// fields returns what follows the tag of an alternative.
func (c *composer) fields(small []string) string {
	return c.pick("", c.name()+", "+c.name()+": "+c.values(small), c.name()+"["+c.count(small)+"]: "+c.values(small))
}

func (c *composer) block(small []string, depth int) string {
	var lines []string
	for range 1 + c.below(4) {
		name, n := c.name(), c.count(small)
		switch c.below(13) {
		case 0, 1:
			lines = append(lines, name+": "+c.pick("0", "1", "1", "2")+".."+c.pick("3", "9", "100", n))
			if depth > 0 && c.oneIn(3) {
				lines = append(lines, "sum of "+name+" <= "+c.pick("10", "50"))
			}
			small = append(slices.Clip(small), name)
		case 2:
			lines = append(lines, name+", "+c.name()+": "+c.values(small))
		case 3:
			lines = append(lines, name+"["+c.pick(n, n, "length 0.."+n)+"]: "+c.pick("", "", "sorted ", "distinct ")+c.values(small))
		case 4:
			lines = append(lines, name+"["+n+"]"+c.pick(": permutation", "["+c.count(small)+"]: "+c.values(small)))
		case 5:
			rules := c.pick("", "simple ") + c.pick("", "connected ") + c.pick("", "directed ") + c.pick("", "acyclic ")
			lines = append(lines, name+c.pick(": tree", "["+n+"]: "+rules+"graph")+" on "+c.pick("0", "1")+".."+c.count(small)+
				c.pick("", ", "+c.name()+": "+c.values(small)))
		case 6:
			lines = append(lines, "1 "+c.fields(small)+" | add "+c.fields(small)+c.pick("", "\n| \"?\" "+c.fields(small)))
		case 7:
			if depth > 0 && c.oneIn(2) {
				lines = append(lines, name+c.pick(": ", "[i]: ")+c.pick("1..i", "0..i-1", "i..9"))
			} else {
				lines = append(lines, name+"["+n+"]: "+c.pick("1..i", "i.."+n, "-i..i*i", "a | b | 3", "descending 0..9"))
			}
		case 8:
			lines = append(lines, name+c.pick("[2..5]", "["+n+"]", "["+n+"][3]")+": [.#] with one S"+c.pick("", " and one T"))
		case 9:
			rule := c.pick("even", "odd")
			if depth > 0 {
				rule = c.pick(rule, "sorted", "distinct", "distinct descending")
			}
			lines = append(lines, name+": "+rule+" "+c.pick("-5..5", "1..1e9", "1..n"))
		default:
			if depth < 2 {
				lines = append(lines, "repeat "+c.pick(n, n, n, "1..9 until 0", "until 0 0")+" {\n"+c.block(small, depth+1)+"\n}")
			}
		}
	}
	return strings.Join(lines, "\n")
}

func TestRandomFormats(t *testing.T) {
	t.Parallel()
	count := rounds(80, 600)
	usable := 0
	for seed := range uint64(count) {
		c := &composer{random: random{seed}}
		f, err := Parse("n: 1..30\n" + c.block([]string{"n"}, 0))
		if err != nil {
			checkError(t, err)
			continue
		}
		size := c.below(20)
		g := newGenerator(f, seed, Size{size, size})
		if !g.attempt(Size{size, int(seed % 101)}) {
			continue
		}
		// Only a case that begins like an outer terminator, or holds no lines, escapes the generator's own checks.
		if f.read(g.out, nil) != nil && strings.Contains(f.source, "until") {
			continue
		}
		usable++
		mustValidate(t, f, g.out)
		shrink(t, f, g.out, arbitraryFault(2+uint32(seed%3)))
		if worst, err := f.Worst(seed, Size{size, size}); err == nil {
			mustValidate(t, f, worst)
		}
	}
	if usable < count/2 {
		t.Errorf("only %d of %d formats could be generated", usable, count)
	}
}
