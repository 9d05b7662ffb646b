// Package web writes a report as one HTML page that needs nothing else.
//
// The page is the files in assets, and two blocks of data: a summary that is
// parsed on loading, and a store whose values are parsed when they are shown.
// Users' text is only ever in those blocks, and the scripts only make text nodes
// of it. The page's policy allows no request, and no script or style but its own.
package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"

	"cairn/judge/internal/grade"
)

//go:embed assets
var assets embed.FS

// Page returns the page for a report. It reads the problems' test files, and
// leaves out any that it cannot read.
func Page(r *grade.Report) ([]byte, error) {
	var failure error
	join := func(names ...string) string {
		var all []byte
		for _, name := range names {
			data, err := assets.ReadFile("assets/" + name)
			all, failure = append(all, data...), errors.Join(failure, err)
		}
		// A browser takes the digest after doing the same.
		return string(bytes.ReplaceAll(all, []byte("\r\n"), []byte("\n")))
	}
	frame := join("page.html")
	style := join("base.css", "matrix.css", "problem.css", "drawer.css", "print.css")
	script := join("data.js", "dom.js", "session.js", "text.js", "drawer.js", "grid.js", "search.js", "cells.js",
		"matrix.js", "plot.js", "problem.js", "lists.js", "main.js")

	b := newBuilder(r)
	summary := b.store.encode(b.summary)
	if err := errors.Join(failure, b.store.err); err != nil {
		return nil, err
	}
	policy := fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; "+
		"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'", digest(style), digest(script))
	var page bytes.Buffer
	_, err := strings.NewReplacer(
		"{{policy}}", policy, "{{style}}", style, "{{script}}", script,
		"{{summary}}", summary, "{{store}}", strings.Join(b.store.lines, "\n"),
	).WriteString(&page, frame)
	return page.Bytes(), err
}

// digest is how a policy names an inline script or style.
func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
