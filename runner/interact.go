package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"cairn/runner/sandbox"
)

// This file runs a program against an interactor.
//
// The judge closes one side's input only after it has seen how the other side ended.
// So a failure that follows from the other's ending is never taken for the first
// one, however the two are scheduled. The exception is an interactor that closes its
// output and goes on.

// A talk is how a dialogue went.
type talk struct {
	dialogue string
	// rejectedFirst reports that the interactor rejected what it had been sent,
	// without being told that no more would come.
	rejectedFirst bool
	fault         error // the interactor's

	cutOff  bool          // the interactor was stopped with no decision
	quiet   time.Duration // before the program ended
	unheard bool          // the interactor had not read everything by then
	ignored bool          // the program had not read everything by then
	ended   bool          // the interactor had ended by then
	busy    time.Duration // the interactor's time on a CPU, and waiting for one
}

const (
	// lastWord is how long an interactor has to reject what a program sent just
	// before it failed.
	lastWord = 200 * time.Millisecond
	// farewell is how long it has to end, after a stalled program was stopped.
	farewell = 2 * time.Second
)

// A speaker is a running program.
type speaker struct {
	stop   context.CancelFunc
	done   chan struct{}
	result sandbox.Result
	err    error
}

func begin(ctx context.Context, slot *sandbox.Slot, command sandbox.Command) *speaker {
	s := &speaker{done: make(chan struct{})}
	ctx, s.stop = context.WithCancel(ctx)
	go func() {
		defer close(s.done)
		s.result, s.err = slot.Run(ctx, command)
	}()
	return s
}

// endsWithin waits for the speaker's end, but no longer than patience.
func (s *speaker) endsWithin(patience time.Duration) bool {
	select {
	case <-s.done:
		return true
	case <-time.After(patience):
		return false
	}
}

// end stops the speaker, and reports whether it was still running.
func (s *speaker) end() bool {
	s.stop()
	<-s.done
	return errors.Is(s.err, context.Canceled)
}

// converse runs the command against the interactor, and fills in run. What a
// testlib interactor writes for the checker goes to output.
func (j Job) converse(
	ctx context.Context, pool *sandbox.Pool, test Test, command sandbox.Command,
	output io.Writer, run *outcome, stderr *tail,
) error {
	var opened openFiles
	defer opened.close()
	h, err := j.Interactor.prepare(interactorRole, test, &opened)
	if err != nil {
		return err
	}
	if h.Convention == Testlib {
		h.command.Collect[outputName] = func(file io.Reader) error {
			_, err := io.Copy(output, file)
			return err
		}
	}
	h.command.Limits.Wall += command.Limits.Wall + command.Limits.Grace

	slot, err := pool.Reserve(ctx, command.Alone)
	if err != nil {
		return err
	}
	defer slot.Release()
	// A program that floods runs into its output limit. An interactor that
	// answers the flood must not run into its own, so it is made to wait.
	var relays [2]*relay
	for i, room := range []int64{1 << 20, j.Limits.Output} {
		if relays[i], err = newRelay(room); err != nil {
			return fmt.Errorf("connect the interactor: %w", err)
		}
		defer relays[i].close()
	}
	toProgram, toInteractor := relays[0], relays[1]
	said := &transcript{last: time.Now()}
	command.Pipe, command.Stdout = toProgram.out, io.MultiWriter(voice{said, "> "}, toInteractor)
	h.command.Pipe, h.command.Stdout = toInteractor.out, io.MultiWriter(voice{said, "< "}, toProgram)
	if h.Convention == Testlib {
		var sent recording
		defer sent.Close()
		command.Stdout = io.MultiWriter(&sent, command.Stdout)
		h.allowRehearing(ctx, slot, test, sent.bytes)
	}
	closed := make(chan struct{})
	h.command.StdoutClosed = func() { close(closed) }
	interactor, program := begin(ctx, slot, h.command), begin(ctx, slot, command)
	go func() {
		select {
		case <-interactor.done:
		case <-closed:
			if !interactor.endsWithin(lastWord) {
				toProgram.finish()
			}
		}
	}()
	decide := func() {
		h.result = interactor.result
		if interactor.err != nil {
			run.talk.fault = h.unrunnable(interactor.err)
		} else {
			run.ruling, run.talk.fault = h.rule()
		}
	}

	t := new(talk)
	run.talk, run.limits = t, command.Limits
	prompted := false // the interactor saw the end of its input
	select {
	case <-interactor.done:
		t.ended = true
		decide()
		if t.fault == nil && !run.ruling.dismisses() {
			toProgram.finish()
			<-program.done
		}
	case <-program.done:
		t.quiet = said.quiet()
		t.unheard, t.ignored = toInteractor.unread(), toProgram.unread()
		toProgram.finish()
		verdict, _ := j.verdict(outcome{Result: program.result, limits: command.Limits, stderr: stderr.String()})
		switch stalled := program.result.Stopped == sandbox.WallLimit; {
		case program.err != nil:
		case verdict == AC || stalled:
			toInteractor.finish()
			prompted = true
			if stalled {
				interactor.endsWithin(farewell)
			} else {
				<-interactor.done
			}
		default:
			for began := time.Now(); toInteractor.unread() && time.Since(began) < farewell; {
				if interactor.endsWithin(time.Millisecond) {
					break
				}
			}
			interactor.endsWithin(lastWord)
		}
	}
	stopped := program.end()
	t.cutOff = interactor.end()
	run.Result = program.result
	t.busy = interactor.result.CPU + interactor.result.Waited
	t.dialogue = said.String()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case program.err != nil && !stopped:
		return program.err
	case t.cutOff && prompted:
		t.fault = h.fault("hangs: it neither answered the program nor ended when its input did")
	case run.Stopped == sandbox.WallLimit && !t.ended && t.busy > run.Wall/2 && t.quiet > run.Wall/2:
		t.fault = h.fault("kept the program waiting for %s", seconds(t.quiet))
		if interactor.result.Waited > interactor.result.CPU {
			t.fault = fmt.Errorf("%w: the interactor waited %s for a CPU", ErrBusy, seconds(interactor.result.Waited))
		}
	case t.cutOff, t.ended:
	case prompted && run.Stopped == sandbox.WallLimit:
		// Whatever it made of the silence, the program failed first.
	case !prompted && interactor.result.Stopped == sandbox.StdoutLimit:
		// It was still answering the flood that ended the program.
	default:
		decide()
	}
	t.rejectedFirst = run.ruling.dismisses() && !prompted
	// What the interactor sent may have been misread too.
	if verdict, _ := j.verdict(outcome{Result: run.Result, limits: run.limits}); verdict != AC && h.Doubt != nil {
		t.fault = h.doubted(h.role)
	}
	return nil
}

// dismisses reports whether nothing that the program does can earn it anything.
func (r ruling) dismisses() bool { return r.rejected && (r.credit == nil || r.credit.Points == 0) }

// moreTime returns how much longer to let a dialogue go on, if it was still
// moving when the wall limit ended it. Waiting for the interactor is not the
// program's fault.
func (t *talk) moreTime(j Job, run outcome) time.Duration {
	switch wall := run.limits.Wall; {
	case t == nil || run.Stopped != sandbox.WallLimit || t.ended:
		return 0
	case t.busy > wall/4:
		return 4*wall + j.Interactor.Limits.Time
	case t.quiet < wall/2 || t.unheard:
		return 4 * wall
	}
	return 0
}

// loadMayExplain reports whether the interactor might have rejected in time on
// a quiet machine.
func (t *talk) loadMayExplain(pool *sandbox.Pool) bool {
	return t != nil && t.cutOff && t.fault == nil && pool.Slots() > usableCores()
}

func (t *talk) describeStall(run outcome) string {
	cause := "the interactor was waiting for it: flush the output after each line, and read no more than is sent"
	switch {
	case t.ended:
		cause = "the interactor had ended: the program must end too"
	case t.quiet < run.limits.Wall/2:
		cause = "the dialogue had no end"
	case t.ignored:
		cause = "it had not read what the interactor sent: is it sleeping? If not, flush the output after each line"
	}
	return fmt.Sprintf("stopped after %s, of which it computed for %s; %s", seconds(run.Wall), seconds(run.CPU), cause)
}
