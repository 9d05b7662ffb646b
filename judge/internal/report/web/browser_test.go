package web

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cairn/judge/internal/grade"
)

// WebDriver's codes for keys.
const (
	enter, escape                             = "\ue006", "\ue00c"
	pageUp, pageDown, end, home               = "\ue00e", "\ue00f", "\ue010", "\ue011"
	arrowLeft, arrowUp, arrowRight, arrowDown = "\ue012", "\ue013", "\ue014", "\ue015"
)

// A tab shows one page. Anything on its console fails the test, and so does any
// request but the one for the page.
type tab struct {
	testing.TB
	browser *browser
	id, url string
	size    int
}

// browse runs a test on a report's page in Chromium, and under CI in Firefox too.
func browse(t *testing.T, r *grade.Report, hash string, test func(*tab)) {
	for _, browser := range []*browser{chromium, firefox} {
		if browser == chromium || os.Getenv("CI") != "" {
			t.Run(browser.name, func(t *testing.T) { test(open(t, browser, r, hash)) })
		}
	}
}

func open(t testing.TB, browser *browser, r *grade.Report, hash string) *tab {
	browser.need(t)
	page, err := Page(r)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, page, 0o644); err != nil {
		t.Fatal(err)
	}
	b := &tab{TB: t, browser: browser, url: (&url.URL{Scheme: "file", Path: file}).String(), size: len(page)}
	b.id = browser.tab.Context
	b.resize(1200, 700)
	browser.events = nil
	t.Cleanup(func() {
		for _, e := range browser.events {
			// A browser loads some of its own parts as data.
			address := e.Params.Request.URL
			if !strings.HasPrefix(address, b.url) && !strings.HasPrefix(address, "data:") {
				t.Errorf("%s: %s%s", e.Method, e.Params.Text, address)
			}
		}
	})
	b.do("browsingContext.navigate", object{"url": b.url + hash, "wait": "complete"})
	return b
}

func (b *tab) call(method string, params object, result any) {
	b.Helper()
	if err := b.browser.call(method, params, result); err != nil {
		b.Fatal(err)
	}
}

// do sends a command that is about the tab.
func (b *tab) do(method string, params object) {
	b.Helper()
	params["context"] = b.id
	b.call(method, params, nil)
}

func (b *tab) resize(width, height int) {
	b.Helper()
	b.do("browsingContext.setViewport", object{"viewport": object{"width": width, "height": height}})
}

func (b *tab) reload() {
	b.Helper()
	b.do("browsingContext.reload", object{"wait": "complete"})
}

// eval returns the value of a JavaScript expression or promise, as a string.
func (b *tab) eval(expression string) string {
	b.Helper()
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	b.call("script.evaluate", object{
		"expression": "Promise.resolve(" + expression + ").then(String)", "awaitPromise": true,
		"target": object{"context": b.id},
	}, &reply)
	if reply.ExceptionDetails != nil {
		b.Fatalf("%s: %s", expression, reply.ExceptionDetails.Text)
	}
	return reply.Result.Value
}

// want waits for an expression to have a value.
func (b *tab) want(expression, want string) {
	b.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if got := b.eval(expression); got == want {
			return
		} else if time.Since(start) > patience/3 {
			b.Fatalf("%s\n got %q\nwant %q", expression, got, want)
		}
	}
}

func all(selector string) string { return fmt.Sprintf("[...document.querySelectorAll(%q)]", selector) }

// shows waits for the elements that a selector finds to have texts, joined by "|".
func (b *tab) shows(selector, want string) {
	b.Helper()
	b.want(all(selector)+".map(e => e.textContent).join('|')", want)
}

func (b *tab) click(selector string) {
	b.Helper()
	b.want(all(selector)+".length > 0", "true")
	// What an earlier click has opened is drawn a little later, and may move the element.
	centre := `new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => {
		const [e] = ` + all(selector) + `;
		e.scrollIntoView({block: 'nearest', inline: 'nearest'});
		const box = e.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
	})`
	at := b.eval(centre)
	for earlier := ""; at != earlier; {
		earlier, at = at, b.eval(centre)
	}
	var x, y int
	fmt.Sscanf(at, "%d,%d", &x, &y)
	b.act("pointer", []object{
		{"type": "pointerMove", "x": x, "y": y},
		{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
	})
}

func (b *tab) press(keys string) {
	b.Helper()
	var actions []object
	for key := range strings.SplitSeq(keys, "") {
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	b.act("key", actions)
}

func (b *tab) act(device string, actions []object) {
	b.Helper()
	b.do("input.performActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}})
}

// choose presses keys in a select element.
func (b *tab) choose(selector, keys string) {
	b.Helper()
	b.eval(all(selector) + "[0].focus()")
	b.press(keys)
}

// visit follows a link within the page, and waits until the page has seen it.
func (b *tab) visit(hash string) {
	b.Helper()
	b.eval(fmt.Sprintf(
		"new Promise(done => { addEventListener('hashchange', done, {once: true}); location.hash = %q })", hash))
}

// onPaper applies the rules for print, at the width of A4 less its margins.
func (b *tab) onPaper() {
	b.Helper()
	b.resize(703, 1000)
	b.eval(`[...document.styleSheets[0].cssRules].filter(rule => rule.media).forEach(({media}) => {
		media.mediaText = media.mediaText === 'print' ? 'all' : media.mediaText.replace('screen', 'speech');
	})`)
}
