package statement

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"strings"

	"cairn/judge/internal/memo"
)

var (
	webAddress = memo.Regexp(`^(?i:https?://|mailto:)`)
	htmlTags   = map[kind]string{
		emphasis: "em", strong: "strong", subscript: "sub", superscript: "sup", paragraph: "p",
		quotation: "blockquote", bullets: "ul", item: "li", table: "table", row: "tr",
	}
)

// An htmlWriter writes the nodes of a document that has no faults.
type htmlWriter struct {
	out strings.Builder
	err error
}

func htmlOf(nodes ...*node) (template.HTML, error) {
	var w htmlWriter
	w.all(nodes)
	return template.HTML(w.out.String()), w.err
}

func (w *htmlWriter) all(nodes []*node) {
	for _, n := range nodes {
		w.one(n)
	}
}

func (w *htmlWriter) element(tag, attributes string, children []*node) {
	w.out.WriteString("<" + tag + attributes + ">")
	w.all(children)
	w.out.WriteString("</" + tag + ">")
}

func (w *htmlWriter) one(n *node) {
	switch {
	case htmlTags[n.kind] != "":
		w.element(htmlTags[n.kind], "", n.children)
	case n.kind == plain:
		w.out.WriteString(html.EscapeString(n.text))
	case n.kind == literal:
		w.element("code", "", []*node{{text: n.text}})
	case n.kind == codeBlock:
		w.element("pre", "", []*node{{text: "\n" + n.text}})
	case n.kind == formula || n.kind == displayed:
		w.out.WriteString(n.made)
	case n.kind == lineBreak:
		w.out.WriteString("<br>")
	case n.kind == rule:
		w.out.WriteString("<hr>")
	case n.kind == heading:
		w.element(fmt.Sprint("h", max(2, n.number)), "", n.children)
	case n.kind == numbered:
		w.element("ol", fmt.Sprintf(` start="%d"`, n.number), n.children)
	case n.kind == cell:
		w.element("td", ` class="`+n.text+`"`, n.children)
	case n.kind == link && webAddress().MatchString(n.text):
		w.element("a", ` href="`+html.EscapeString(n.text)+`"`, n.children)
	case n.kind == picture:
		address, err := dataURL(n)
		w.err = cmp.Or(w.err, err)
		fmt.Fprintf(&w.out, `<img src="%s" alt="%s"`, html.EscapeString(address), html.EscapeString(n.words()))
		if n.number > 0 {
			fmt.Fprintf(&w.out, ` width="%d"`, n.number)
		}
		w.out.WriteString(">")
	default:
		w.all(n.children)
	}
}
