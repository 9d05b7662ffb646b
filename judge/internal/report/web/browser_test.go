package web

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"cairn/judge/internal/grade"
)

var (
	stopChromium = func() {}
	chromium     = sync.OnceValues(func() (context.Context, error) {
		path, err := exec.LookPath("chromium")
		for _, name := range []string{"chromium-browser", "google-chrome"} {
			if err != nil {
				path, err = exec.LookPath(name)
			}
		}
		if err != nil {
			return nil, nil
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
		allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
		ctx, _ := chromedp.NewContext(allocator)
		stopChromium = func() { chromedp.Cancel(ctx); free() }
		return ctx, chromedp.Do(ctx)
	})
)

func TestMain(m *testing.M) {
	m.Run()
	stopChromium()
}

// A tab shows one page. Anything on its console fails the test, and so does any
// request but the one for the page.
type tab struct {
	testing.TB
	ctx  context.Context
	url  string
	size int
}

func open(t testing.TB, r *grade.Report, hash string) *tab {
	browser, err := chromium()
	if browser == nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not on PATH")
	} else if browser == nil || err != nil {
		t.Fatal("chromium is not on PATH, or does not start: ", err)
	}
	page, err := Page(r)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(file, page, 0o644); err != nil {
		t.Fatal(err)
	}
	ctx, closeTab := chromedp.NewContext(browser)
	b := &tab{t, ctx, (&url.URL{Scheme: "file", Path: file}).String(), len(page)}

	var mu sync.Mutex
	var faults []string
	err = chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != b.url {
				faults = append(faults, "a request for "+e.Request.URL)
			}
		case *runtime.EventExceptionThrown:
			faults = append(faults, e.ExceptionDetails.Exception.Description)
		case *runtime.EventConsoleAPICalled:
			faults = append(faults, fmt.Sprint("console.", e.Type))
		case *log.EventEntryAdded:
			faults = append(faults, e.Entry.Text)
		}
	})
	t.Cleanup(func() {
		closeTab()
		mu.Lock()
		defer mu.Unlock()
		for _, fault := range faults {
			t.Error(fault)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	b.do(chromedp.EmulateViewport(1200, 700), chromedp.Navigate(b.url+hash))
	return b
}

const patience = 30 * time.Second

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

// eval returns the value of a JavaScript expression or promise, as a string.
func (b *tab) eval(expression string) string {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("Promise.resolve("+expression+").then(String)", chromedp.EvalAwaitPromise))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

// want waits for an expression to have a value.
func (b *tab) want(expression, want string) {
	b.Helper()
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		if got := b.eval(expression); got == want {
			return
		} else if time.Since(start) > patience {
			b.Fatalf("%s\n got %q\nwant %q", expression, got, want)
		}
	}
}

// shows waits for the elements that a selector finds to have texts, joined by "|".
func (b *tab) shows(selector, want string) {
	b.Helper()
	b.want(fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent).join('|')", selector), want)
}

func (b *tab) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) press(keys string) {
	b.Helper()
	for _, key := range keys {
		// As from a keyboard, a key types nothing if the page prevents its keydown.
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		down.Text = events[len(events)/2].Text
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			if _, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, *event); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// choose presses keys in a select element.
func (b *tab) choose(selector, keys string) {
	b.Helper()
	b.eval(fmt.Sprintf("document.querySelector(%q).focus()", selector))
	b.press(keys)
}

// visit follows a link within the page, and waits until the page has seen it.
func (b *tab) visit(hash string) {
	b.Helper()
	b.eval(fmt.Sprintf("new Promise(done => { addEventListener('hashchange', done, {once: true}); location.hash = %q })", hash))
}
