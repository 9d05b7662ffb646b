package statement

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cairn/judge/internal/problem"
)

// read parses a statement that has a.png and b.svg beside it, and links to what is hidden.
func read(t *testing.T, source string) (*Document, error) {
	t.Helper()
	top := t.TempDir()
	dir := filepath.Join(top, "p")
	err := os.Mkdir(dir, 0o755)
	for name, content := range map[string]string{"p/s.md": source, "p/a.png": "png", "p/1.ans": "7", "out.png": "",
		"p/b.svg": `<svg><image href="file:///x"/></svg>`} {
		err = errors.Join(err, os.WriteFile(filepath.Join(top, name), []byte(content), 0o644))
	}
	if err := errors.Join(err, os.Symlink("../out.png", dir+"/out.png"), os.Symlink("1.ans", dir+"/ans.png")); err != nil {
		t.Fatal(err)
	}
	return Read(problem.New(dir, ""), dir+"/s.md")
}

func mustRead(t *testing.T, source string) *Document {
	t.Helper()
	d, err := read(t, source)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestHTML(t *testing.T) {
	for source, want := range map[string]string{
		"*a* `<b>` \\* &lt; x<sub>i</sub>": "<p><em>a</em> <code>&lt;b&gt;</code> * &lt; x<sub>i</sub></p>",
		"$5 or $6, \\$x\\$":                "<p>$5 or $6, $x$</p>",
		"$a_i *\nb_j$":                     "<msub><mi>b</mi><mi>j</mi></msub></mrow></math></p>",
		"$$\na\n- b\n$$ so":                "<mo>−</mo><mi>b</mi></mrow></math><p>so</p>",
		"so $$a\n$$":                       `<p>so <math display="block">`,
		"甲，\n乙 a\nb":                       "<p>甲，乙 a b</p>",
		"a|b\n-|-:\n$|s|$|\\|":             `</math></td><td class="right">|</td></tr></table>`,
		"x\n| a |\n|:-:|\n| |":             `<p>x</p><table><tr><td class="center">a</td></tr><tr><td class="center"></td>`,
		"a <!-- b -->\n\n<!--\n\nc\n-->d":  "<p>a</p><p>d</p>",
		"a <!-- b\n\n    c --> d":          "<p>a  d</p>",
		"a|b\n-|-\n<!-- 1|2 -->\n3|4":      `b</td></tr><tr><td class="left">3</td>`,
		"a\n[//]: # (b)\n`<!--` \\<!--":    "<p>a <code>&lt;!--</code> &lt;!--</p>",
		"<script>go()</script>":            "<p>&lt;script&gt;go()&lt;/script&gt;</p>",
		"[a](javascript:go()) [b](/x)":     "<p>a b</p>",
		`[a](https://x/"y)`:                `<a href="https://x/&#34;y">a</a>`,
		`<img src=a.png onload=x width=9>`: `<img src="data:image/png;base64,cG5n" alt="" width="9">`,
		`$\text{<b>a & b}$`:                ">&lt;b&gt;a\u00a0&amp;\u00a0b</mtext>",
		`$\textcolor{red" onclick="x}{y}$`: `<mi mathcolor="red">y</mi>`,
		`$\mathop{<script>}$`:              "&lt;script&gt;",
		`$[0,1)^2$`:                        "<msup>" + closing(")") + "<mn>2</mn></msup>",
	} {
		d := mustRead(t, source)
		faults := d.Faults()
		if got, err := htmlOf(d.blocks...); err != nil || faults != nil || !strings.Contains(string(got), want) {
			t.Errorf("%q gave %s, %v, %v; want %s", source, got, err, faults, want)
		}
	}
}

func TestOtherDelimitersAreDollars(t *testing.T) {
	outputs := func(source string) string {
		d := mustRead(t, source)
		faults := d.Faults()
		page, _ := htmlOf(d.blocks...)
		latex, _ := d.LaTeX("", filepath.Base)
		markdown, _ := d.Markdown(filepath.Base)
		if faults != nil || !strings.Contains(string(page), "<math") {
			t.Errorf("%q gave %s and %v", source, page, faults)
		}
		return fmt.Sprintf("%s\n%s\n%s\n%s", page, latex, markdown, d.Source())
	}
	for source, same := range map[string]string{
		`\(n\), $$$a_i * b_i$$$ and **\(ans\)**`: `$n$, $a_i * b_i$ and **$ans$**`,
		`$$$n$$$ is $$$a$$$$$$b$$$`:              `$n$ is $a$$b$`,
		`\( 1 \le n \) 10\(^9\) 有\(n\)个`:         `$1 \le n$ 10$^9$ 有$n$个`,
		`\(n\)5 \(a[i]\) \((a, b)\)`:             `$n$&#53; $a[i]$ $(a, b)$`,
		`so \[x+y\] \[n\] \[f(a, b) = 1\]`:       `so $$x+y$$ $$n$$ $$f(a, b) = 1$$`,
		`$$$$$$\sum a$$$$$$ \[ a, b \]`:          `$$\sum a$$ $$ a, b $$`,
		"a\n\\[\nb\n- c\n\\] d":                  "a\n$$\nb\n- c\n$$ d",
		"$$$$$$\nb\n- c\n$$$$$$":                 "$$\nb\n- c\n$$",
		"$$$a +\nb$$$ \\(c\nd\\)":                "$a +\nb$ $c\nd$",
		"> a \\[b +\n> c\\]\n- \\[\n  d\n  \\]":  "> a $$b +\n> c$$\n- $$\n  d\n  $$",
		"a|b\n-|-\n\\(|s|\\)|$$$|t|$$$":          "a|b\n-|-\n$|s|$|$|t|$",
		"# \\(k\\)\n<!-- \\(a\\) -->\n\\(b\\)":   "# $k$\n$b$",
		`\(see \(n\) below\) \[$n$\]`:            `\(see $n$ below\) \[$n$\]`,
	} {
		got, want := outputs(source), outputs(same)
		if squeeze := strings.NewReplacer(" ", ""); squeeze.Replace(got) != squeeze.Replace(want) ||
			!strings.HasSuffix(got, "\n"+same+"\n") {
			t.Errorf("%q gave\n%s\nwant\n%s", source, got, want)
		}
	}
}

func TestEscapedBracketsAndCodeAreNoFormulas(t *testing.T) {
	for _, source := range []string{
		`a\[i\]\[j+1\] file\(s\)`, `\(see below\) \(见下\)`, `\[1, 10^9\] \[1\] \[1..n\] \[Note\]`, `\[0, n) only`,
		`\( and \), "\[" or "\]", \(\(\)\)`, `\[\[1,2\],\[3,4\]\]`, `\\(n\\)`, `1\) a \(b`,
		"`\\(n\\)` `$$$n$$$` \\( `\\)`", "```\n\\[\n$$$n$$$\n\\]\n```", "    \\(n\\)",
	} {
		if d := mustRead(t, source); d.formulas != nil || d.Faults() != nil || string(d.Source()) != source+"\n" {
			t.Errorf("%q gave %q and %v", source, d.Source(), d.Faults())
		}
	}
}

func TestUsualFormulasParse(t *testing.T) {
	for tex := range strings.SplitSeq(`1 \le n \leq 2 \cdot 10^{5}; a_1, \ldots, a_n \dots \cdots; \sum\limits_{i=1}^n i;`+
		`\left\lfloor \frac{n}{2} \right\rfloor; \lceil x \rceil \bmod 7 \pmod{p}; \sqrt[3]{x} \sqrt2; \binom nk;`+
		`\operatorname{lcm}(a, b) \gcd \max \log_2 n; \texttt{a\_b} \mathtt{x} \mathbb{Z} \mathcal{O} \mathrm{d};`+
		`\begin{cases} 1 & \text{if } x \\ 0 & y \end{cases}; \begin{pmatrix} 1 & 2 \end{pmatrix}; {a \over b};`+
		`\{1\} \oplus \times \ne \neq \in \to \infty \mid \land \lt \geqslant \sim; 10\,000 \quad 5\% \ x; f'(x);`+
		`\overline{ab} \hat x \vec v \underbrace{a}_{n}; \bigl[ x \bigr) \left. x \right|; \displaystyle \dfrac12`, ";") {
		if _, err := mathML(tex, false); err != nil {
			t.Errorf("%s %v", tex, err)
		}
	}
}

func TestFaults(t *testing.T) {
	for source, want := range map[string]string{
		`$\frac{1}{2$`:                       "lacks a }",
		`$\frac{1}$`:                         `does not parse at \frac`,
		`$a}$`:                               "closes nothing",
		`$\left( a$`:                         `lacks a \right`,
		`$x^$`:                               "nothing to raise",
		`$10^18$`:                            "write ^{18}",
		`<div style="display: none">a</div>`: "would not hide",
		`a <p hidden>b`:                      "would not hide",
		`$50% x$`:                            `write \%`,
		`$\lee 1$`:                           `unknown command \lee`,
		`$\mathop{\input{x}}$`:               `unknown command \input`,
		`$\text{\input{x}}$`:                 "plain text",
		`$\text{^^5cinput x}$`:               "nothing to raise",
		`$\def\a{\a}\a$`:                     `unknown command \def`,
		`$\begin{x}\end{x}$`:                 "unknown environment",
		"$$\na":                              "close it with $$",
		"\\[\na":                             `close it with \]`,
		`\(10^18\)`:                          "write ^{18}",
		"<!--\n\na":                          "close it with -->",
		"a <!-- b":                           "close it with -->",
		"<!--\n-->\na <!--\n\n--> b\n\n$a}$": "s.md:9: the formula",
		"![](gone.png)":                      "does not exist",
		"![](../out.png)":                    "is outside",
		"![](%2e%2e/out.png)":                "is outside",
		"![](out.png)":                       "is a link",
		"![](ans.png)":                       "is a link",
		"![](1.ans)":                         "is of a kind",
		"![](b.svg)":                         "refers to another site",
		"a|b\n-|-\n![](//x/a.png)|":          "s.md:5: the image //x/a.png is not in",
		"![](data:text/html,a)":              "is of a kind",
		strings.Repeat("> ", 50):             "nested too deeply",
		strings.Repeat("[a](", 10000):        "too much markup",
		strings.Repeat("*", 200) + "a" + strings.Repeat("*", 200): "nested too deeply",
		"$" + strings.Repeat("{", 100) + "$":                      "nested too deeply",
	} {
		d, err := read(t, "# T\n\n"+source)
		if err == nil {
			err = errors.Join(d.Faults()...)
		}
		got := fmt.Sprint(err)
		hasLine := strings.Contains(got, "s.md:3:") || strings.HasPrefix(want, "s.md:")
		if !strings.Contains(got, want) || !hasLine {
			t.Errorf("%.40q gave %v, want %s on line 3", source, err, want)
		}
	}
}

func TestPlaceSamples(t *testing.T) {
	const in, out, other = "```\n1  2\n```\n", "```\n3\n```\n", "```\n4\n```\n"
	samples := []Sample{{Input: "1 2\n", Output: "3\n", isShown: true}}
	for _, c := range []struct{ source, want, stale string }{
		{"## Sample\nInput:\n" + in + "**Output**\n" + out + "So.", "## Sample\n{{nextsample}}\n\nSo.\n", ""},
		{"A.\n### 样例输入 #1\n" + in + "### 样例输出 #1\n" + out, "A.\n{{nextsample}}\n", ""},
		{"## Sample\nInput:\n" + in + "Output:\n" + other, "", "s.md:7: this output is not the sample's answer"},
		{"## Examples\n" + other + out, "", "s.md:2: this example is not one"},
		{"## Examples\n" + in + out + other + out, "", "s.md:8: this example is not one"},
		{"## Input\n" + other + "## Output\n" + other, "", ""},
		{"## Sample\n" + in + out + "Before:\n" + other + "After:\n" + other, "", ""},
	} {
		d := mustRead(t, c.source)
		stale := d.PlaceSamples(samples)
		if (len(stale) == 1) != (c.stale != "") || !strings.Contains(fmt.Sprint(stale), c.stale) {
			t.Errorf("%q gave %v, want %q", c.source, stale, c.stale)
		}
		if got, _ := d.Markdown(filepath.Base); c.want != "" && got != c.want {
			t.Errorf("%q became %q, want %q", c.source, got, c.want)
		}
	}
}

func TestLaTeX(t *testing.T) {
	d := mustRead(t, "# T\n\n\\input{x} 5% aᵢ ≤ 10⁹ $n ≤ 2 \\lt x \\ltimes$ `a_b` ![](a.png)\n\n"+
		"## Input\n\n- *x*\n\na|b\n-|-:\n1|2\n\n"+
		"```\n\\end{verbatim}\n```\n\n## Sample\n\n```\n1\n```\n```\n2\n```\n## Note\n")
	d.PlaceSamples([]Sample{{Input: "1", Output: "2", isShown: true}})
	got, faults := d.LaTeX("A & B", filepath.Base)
	want := `\problemname{A \& B} \textbackslash{}input\{x\} 5\% a\ensuremath{_{i}} \ensuremath{\le} 10\ensuremath{^{9}}
		$n \le 2 < x \ltimes $ \texttt{a\_b} \includegraphics[width=0.50\textwidth]{a.png} \section*{Input}
		\begin{itemize} \item{} \emph{x} \end{itemize}
		\begin{center} \begin{tabular}{|l|r|} \hline a & b \\ \hline 1 & 2 \\ \hline \end{tabular} \end{center}
		\noindent\texttt{\textbackslash{}end\{verbatim\}} \section*{Note}`
	if faults != nil || squeezed(got) != squeezed(want) {
		t.Errorf("got %s and %v", got, faults)
	}
}
