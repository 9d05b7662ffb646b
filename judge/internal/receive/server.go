// Package receive takes problems from the Competitive Companion browser extension, and
// writes them where the run command finds them.
//
// The extension posts JSON to localhost, one problem at a time. Any web page can make a
// browser post there too, and the text in a problem comes from a web page, so nothing in
// a request is trusted.
package receive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"

	"cairn/judge/internal/config"
)

// DefaultPort is one that the extension sends to without being told.
const DefaultPort = 10043

const largestRequest = 16 << 20

// A task is a problem as the extension sends it.
type task struct {
	Name, URL     string
	Interactive   bool
	TimeLimit     float64 // in milliseconds
	MemoryLimit   float64 // in megabytes
	Tests         []struct{ Input, Output string }
	Input, Output struct{ Type, FileName string }
	Batch         struct {
		ID   string
		Size int
	}
}

// A Receiver writes problems into a folder. It makes one call at a time to its functions.
type Receiver struct {
	Dir       string
	OnProblem func(Problem)
	// OnRefusal is told why a request was not taken, unescaped.
	OnRefusal func(reason string)

	mu       sync.Mutex
	batches  map[string]int // how many problems of each have come
	failure  error
	complete func()
}

// Listen opens a port on the loopback address. Port 0 is any that is free.
func Listen(port int) (net.Listener, error) {
	return net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
}

// Serve returns once a problem, or every problem of a contest, has come.
func (r *Receiver) Serve(ctx context.Context, listener net.Listener) error {
	const patience = 10 * time.Second
	waiting, complete := context.WithCancel(ctx)
	defer complete()
	r.batches, r.complete = map[string]int{}, complete
	server := &http.Server{Handler: http.HandlerFunc(r.handle), ReadTimeout: patience, MaxHeaderBytes: 64 << 10}
	closed := make(chan struct{})
	context.AfterFunc(waiting, func() {
		defer close(closed)
		// This lets the last reply out. A browser may hold a spare connection open for longer.
		brief, cancel := context.WithTimeout(context.Background(), time.Second/2)
		defer cancel()
		server.Shutdown(brief)
		server.Close()
	})
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	<-closed
	r.mu.Lock()
	defer r.mu.Unlock()
	return errors.Join(r.failure, ctx.Err())
}

func (r *Receiver) handle(reply http.ResponseWriter, request *http.Request) {
	t, status, err := read(reply, request)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.OnRefusal(err.Error())
		http.Error(reply, err.Error(), status)
		return
	}
	if p, err := write(r.Dir, t); err != nil {
		r.failure = errors.Join(r.failure, fmt.Errorf("%.100s was not saved: %w", t.Name, err))
		http.Error(reply, "the problem was not saved", http.StatusInternalServerError)
	} else {
		r.OnProblem(p)
	}
	r.batches[t.Batch.ID]++
	if r.batches[t.Batch.ID] >= t.Batch.Size {
		r.complete()
	}
}

// read returns the problem in a request, or else the status to refuse it with.
func read(reply http.ResponseWriter, request *http.Request) (t task, status int, err error) {
	const mostTests = 1000
	extensions := []string{"chrome-extension", "moz-extension", "safari-web-extension"}
	host, origin := (&url.URL{Host: request.Host}).Hostname(), request.Header.Get("Origin")
	sender, _ := url.Parse(origin)
	mediaType, _, _ := mime.ParseMediaType(request.Header.Get("Content-Type"))
	switch {
	case origin != "" && (sender == nil || !slices.Contains(extensions, sender.Scheme)):
		return t, http.StatusForbidden, fmt.Errorf("it is from the web page %.100q", origin)
	case host != "localhost" && host != "127.0.0.1": // a page's own name may be made to lead here
		return t, http.StatusForbidden, fmt.Errorf("it is for the host %.100q", host)
	case request.Method != http.MethodPost:
		return t, http.StatusMethodNotAllowed, errors.New("it is not a POST")
	case mediaType != "application/json": // which a page cannot send without asking first
		return t, http.StatusUnsupportedMediaType, errors.New("its type is not application/json")
	}
	err = json.NewDecoder(http.MaxBytesReader(reply, request.Body, largestRequest)).Decode(&t)
	switch {
	case errors.As(err, new(*http.MaxBytesError)), len(t.Tests) > mostTests:
		return t, http.StatusRequestEntityTooLarge,
			fmt.Errorf("it has over %s or %d tests", config.Size(largestRequest), mostTests)
	case err != nil:
		return t, http.StatusBadRequest, fmt.Errorf("it is not a problem from Competitive Companion: %w", err)
	case t.Name == "" && t.Tests == nil:
		return t, http.StatusBadRequest, errors.New("it has neither a problem's name nor tests")
	}
	return t, http.StatusOK, nil
}
