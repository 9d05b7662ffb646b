package statement

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"cairn/judge/internal/text"
)

// A Browser is the path of a Chromium or a Chrome.
type Browser string

const withoutBrowser = "write an .html file and print it from any browser"

// FindBrowser looks on PATH, and where macOS installs them.
func FindBrowser() (Browser, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return Browser(path), nil
		}
	}
	return "", errors.New("a PDF needs Chromium or Chrome, and neither is on PATH: " +
		"install one ('sudo apt install chromium'), or " + withoutBrowser)
}

// PDF prints a booklet's HTML.
func (b Browser) PDF(ctx context.Context, html []byte) ([]byte, error) {
	// Ubuntu's Chromium is a snap, which has a /tmp of its own and sees no hidden folders.
	parent := ""
	if home, err := os.UserHomeDir(); err == nil && isSnap(string(b)) {
		parent = home
	}
	dir, err := os.MkdirTemp(parent, "judge-booklet-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	page, printed := filepath.Join(dir, "booklet.html"), filepath.Join(dir, "booklet.pdf")
	if err := os.WriteFile(page, html, 0o600); err != nil {
		return nil, err
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-extensions", "--host-resolver-rules=MAP * ~NOTFOUND",
		"--user-data-dir=" + filepath.Join(dir, "profile"), "--no-pdf-header-footer", "--print-to-pdf=" + printed,
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it refuses to start otherwise
	}
	limited, stop := context.WithTimeout(ctx, 3*time.Minute)
	defer stop()
	command := exec.CommandContext(limited, string(b), append(args, (&url.URL{Scheme: "file", Path: page}).String())...)
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 2 * time.Second
	said, failure := command.CombinedOutput()
	pdf, _ := os.ReadFile(printed)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if !bytes.HasSuffix(bytes.TrimSpace(pdf), []byte("%%EOF")) {
		lastLine := bytes.TrimSpace(said)
		lastLine = lastLine[bytes.LastIndexByte(lastLine, '\n')+1:]
		reason := errors.Join(limited.Err(), failure)
		if len(lastLine) > 0 || reason == nil {
			reason = fmt.Errorf("it said %.300q", lastLine)
		}
		return nil, fmt.Errorf("%s made no PDF (%s): repair it, or %s", b, text.Safe(reason.Error()), withoutBrowser)
	}
	return pdf, nil
}

// isSnap goes by the name, as /usr/bin/chromium-browser is then a script that starts the snap.
func isSnap(path string) bool {
	_, err := os.Stat(filepath.Join("/snap/bin", "chromium"))
	return err == nil && (filepath.Base(path) == "chromium" || filepath.Base(path) == "chromium-browser")
}
