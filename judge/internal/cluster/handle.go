package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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

	before := w.current()
	var j job
	var a *answer
	if unreadable := read(message.Headers(), message.Data(), &j); unreadable != nil {
		a = &answer{Failure: fmt.Sprintf("the worker %s cannot read the job: %v", w.Name, unreadable)}
	} else if reason := w.declines(at, j); reason != "" {
		a = &answer{Returned: reason}
	} else if j.Again || meta.NumDelivered > 1 {
		a, err = w.judgeAlone(s, at, j)
	} else {
		w.machine.RLock()
		a = w.judge(s, j)
		w.machine.RUnlock()
	}
	if a != nil && s.ctx.Err() == nil {
		a.By, a.Setup = before.workerInfo, before.setup(j.Languages)
		err = w.reply(s, at, *a)
	}
	w.client.removeLateAnswer(context.WithoutCancel(s.ctx), at)
	name := cmp.Or(j.Name, "a job")
	switch {
	case s.ctx.Err() != nil:
		w.Log("%s: its batch has ended", name)
	case isFull(err): // a batch that listens has heard it, and any other sends the job again
		w.Log("%s: its answer is not stored: %v", name, err)
	case err != nil:
		w.Log("%s: left for another try: %v", name, err)
		return
	case a == nil:
	case a.isJudged():
		w.Log("%s: %s", name, a.Result.Verdict)
	case a.Result != nil:
		w.Log("%s: JE: %s", name, a.Result.Message)
	default:
		w.Log("%s: %s", name, cmp.Or(a.Failure, a.Lost, a.Skip, a.Returned))
	}
	message.Ack() // if this is lost, the next delivery finds the answer
}

const withdrawn = "given back, as a language that it needs is withdrawn"

// declines says why a job is for another worker, or returns "".
func (w *worker) declines(at address, j job) string {
	now := w.current()
	if slices.Contains(j.Avoid, now.ID) && at.queue != now.ID {
		w.update((*status).useOwnQueue)
		return "given back, as this worker has had it before"
	}
	if now.withdrawal(j.Languages...) != "" {
		return withdrawn
	}
	return ""
}

// judgeAlone takes a job that may have killed a worker. It runs with no other, so
// that the right job is blamed if it does, and its starts are counted on the server.
// There is no answer if the job has one already.
func (w *worker) judgeAlone(s *session, at address, j job) (*answer, error) {
	const mostStarts = 2
	w.machine.Lock()
	defer w.machine.Unlock()
	if answered, err := w.client.last(s.ctx, w.client.results, at.result()); answered != nil || err != nil {
		return nil, err
	}
	count, err := w.client.last(s.ctx, w.client.results, at.starts())
	if err != nil {
		return nil, err
	}
	starts := 0
	if count != nil {
		starts, _ = strconv.Atoi(string(count.Data))
	}
	if starts >= mostStarts {
		failure := fmt.Sprintf("%s was given up, as a worker died each of the %d times that it was started: "+
			"see the workers' logs, and try it with 'judge run'", j.Name, mostStarts+1)
		return &answer{Failure: failure, Final: true}, nil
	}
	if err := w.client.publish(s.ctx, at.starts(), []byte(strconv.Itoa(starts+1))); isFull(err) {
		return &answer{Failure: err.Error(), Final: true}, nil
	} else if err != nil {
		return nil, err
	}
	a := w.judge(s, j)
	// This start killed nobody, whatever becomes of its answer.
	w.client.publish(s.ctx, at.starts(), []byte(strconv.Itoa(starts)))
	return a, nil
}

func (w *worker) judge(s *session, j job) *answer {
	w.Log("%s: judging", j.Name)
	onWorker := func(err error) string { return fmt.Sprintf("on the worker %s: %v", w.Name, err) }
	for _, id := range j.Languages {
		if _, has := w.current().Languages[id]; !has {
			return &answer{Failure: onWorker(fmt.Errorf("it does not offer the language %q", id))}
		}
	}
	result, err := s.judge(j)
	a := &answer{Result: &result}
	if lost, ok := errors.AsType[lostError](err); ok {
		return &answer{Lost: onWorker(lost)}
	} else if missing, ok := errors.AsType[*lang.MissingError](err); ok {
		a = &answer{Skip: missing.Error()}
	} else if err != nil {
		a = &answer{Failure: onWorker(err)}
	}
	doubt := s.checkToolchains(j, *a)
	switch now := w.current(); {
	case doubt != nil && now.withdrawal(j.Languages...) != "":
		return &answer{Returned: withdrawn}
	case (doubt != nil || !a.isJudged()) && now.Stage != working:
		// Whatever stops the worker may have stopped its programs too.
		return &answer{Returned: "given back, as the worker is stopping"}
	case doubt != nil && a.isJudged():
		return &answer{Failure: onWorker(doubt)}
	}
	return a
}

func (w *worker) reply(s *session, at address, a answer) error {
	data := encode(a)
	if size := int64(len(data)); size > min(w.client.conn.MaxPayload()/2, largestMessage) {
		note := answer{Stored: hashOf(data)}
		if err := s.store.put(s.ctx, note.Stored, bytes.NewReader(data), size); isFull(err) {
			note = answer{Failure: err.Error(), Final: true}
		} else if err != nil {
			note = answer{Lost: fmt.Sprintf("the worker %s could not store its answer: %v", w.Name, err), By: a.By}
		}
		data = encode(note)
	}
	// The batch removes an answer once it is told, so the stream must have it by then.
	err := w.client.publish(context.WithoutCancel(s.ctx), at.result(), data)
	w.client.conn.PublishMsg(newMessage(at.told(), data))
	return err
}
