package cluster

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/nats-io/nats.go/jetstream"

	"cairn/judge/internal/lang"
)

// This file is a worker's part in one delivery of a job.

// handle answers a job, and only then acknowledges it. A job that cannot be
// answered is left for its lease to run out.
func (w *worker) handle(message jetstream.Msg) {
	at, ok := addressOf(message.Subject())
	meta, err := message.Metadata()
	if !ok || err != nil {
		message.Term()
		return
	}
	defer every(w.Lease/beatsPerLease, func() { message.InProgress() })()
	s := w.enter(at.batch)
	defer w.leave(s)

	var j job
	var a *answer
	if err = read(message.Headers(), message.Data(), &j); err != nil {
		a, err = &answer{Fault: fmt.Sprintf("the worker %s cannot read the job: %v", w.Name, err)}, nil
	} else if j.Again || meta.NumDelivered > 1 {
		a, err = w.judgeAlone(s, at, j)
	} else {
		w.floor.RLock()
		a = w.judge(s, j)
		w.floor.RUnlock()
	}
	if a != nil && s.ctx.Err() == nil {
		a.By = w.offer.By
		a.By.Basis = w.offer.basis(j.Needs)
		err = w.reply(s, at, *a)
	}
	name := cmp.Or(j.Name, "a job")
	switch {
	case s.ctx.Err() != nil:
		w.Log("%s: its batch has ended", name)
	case err != nil:
		w.Log("%s: left for another try: %v", name, err)
		return
	case a == nil:
	case a.Result != nil:
		w.Log("%s: %s", name, a.Result.Verdict)
	default:
		w.Log("%s: %s", name, cmp.Or(a.Fault, a.Lost, a.Skip))
	}
	message.Ack() // if this is lost, the next delivery finds the answer
}

// judgeAlone takes a job that may have killed a worker. It runs with no other, so
// that a death is laid to the right one, and its starts are counted on the server.
// There is no answer if the job has one already.
func (w *worker) judgeAlone(s *session, at address, j job) (*answer, error) {
	const mostStarts = 2
	w.floor.Lock()
	defer w.floor.Unlock()
	if answered, err := w.link.last(s.ctx, w.link.results, at.result()); answered != nil || err != nil {
		return nil, err
	}
	count, err := w.link.last(s.ctx, w.link.results, at.starts())
	if err != nil {
		return nil, err
	}
	starts := 0
	if count != nil {
		starts, _ = strconv.Atoi(string(count.Data))
	}
	if starts >= mostStarts {
		return &answer{Fault: fmt.Sprintf("%s was given up, as a worker died each of the %d times that it was started: see the workers' logs, and try it with 'judge run'", j.Name, mostStarts+1)}, nil
	}
	if err := w.link.publish(s.ctx, at.starts(), []byte(strconv.Itoa(starts+1))); err != nil {
		return nil, err
	}
	a := w.judge(s, j)
	// This start killed nobody, whatever becomes of its answer.
	w.link.publish(s.ctx, at.starts(), []byte(strconv.Itoa(starts)))
	return a, nil
}

func (w *worker) judge(s *session, j job) *answer {
	w.Log("%s: judging", j.Name)
	result, err := s.judge(j)
	if lost, ok := errors.AsType[lostError](err); ok {
		return &answer{Lost: fmt.Sprintf("on the worker %s: %v", w.Name, lost)}
	} else if missing, ok := errors.AsType[*lang.MissingError](err); ok {
		return &answer{Skip: missing.Error()}
	} else if err != nil {
		return &answer{Fault: fmt.Sprintf("on the worker %s: %v", w.Name, err)}
	}
	return &answer{Result: &result}
}

func (w *worker) reply(s *session, at address, a answer) error {
	data := encode(a)
	if size := int64(len(data)); size > w.link.conn.MaxPayload()/2 {
		note := answer{Stored: hashOf(data)}
		if err := s.store.put(s.ctx, note.Stored, bytes.NewReader(data), size); err != nil {
			note = answer{Lost: fmt.Sprintf("the worker %s could not store its answer: %v", w.Name, err)}
		}
		data = encode(note)
	}
	return w.link.publish(s.ctx, at.result(), data)
}
