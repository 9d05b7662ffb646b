package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"cairn/runner/sandbox"
)

// A Convention is how a checker or an interactor is called, and how it answers.
type Convention string

// The conventions.
const (
	// A Testlib checker gets the files input, output and answer; an interactor
	// gets input, a file to write for the checker, and answer. Exit status 0
	// accepts, 1 and 2 reject, and 7 gives the points on standard error.
	Testlib Convention = "testlib"
	// An ICPC checker or interactor gets the files input and answer and a
	// feedback folder, and reads the output. Exit status 42 accepts, and 43 rejects.
	ICPC Convention = "icpc"
	// A CMS checker gets the files input, answer and output. It prints a score from
	// 0 to 1, and exits with status 0. There is no such interactor.
	CMS Convention = "cms"
	// A Lemon checker gets the files input, output and answer, the test's OutOf, and
	// the files in which to write a score and a message. It exits with status 0.
	// There is no such interactor.
	Lemon Convention = "lemon"
)

// A Checker is a problem's own program that judges a contestant's: afterwards
// from its output, or as an interactor while it runs. If it crashes, passes a
// limit or exits oddly, the test ends in [ErrChecker].
type Checker struct {
	Name       string // for errors
	Program    Program
	Limits     Limits
	Convention Convention
	// Next, if set, must accept too whatever this checker accepts. The last score
	// that is given stands. An interactor has no next.
	Next *Checker
	// Hydro reads the Testlib convention as that judge does: points above 1 are out
	// of 100, and the start of the message decides if the exit status is 0.
	Hydro bool
	// Doubt, if set, says why the program may not do what its author meant. It is
	// then the error of a test that loses marks through it.
	Doubt error
}

// A Credit is a checker's score for one test.
type Credit struct {
	Points float64
	OutOf  float64 // 0 if Points count as they are
}

// The files of a checker, in its working folder.
const (
	inputName    = "input"
	answerName   = "answer"
	outputName   = "output"
	feedbackName = "feedback/"
	nextPassName = "nextpass.in" // in the feedback folder
	scoreName    = "score"
	messageName  = "message"
)

// feedbackFiles are those that an ICPC checker may leave in its feedback folder.
var feedbackFiles = []string{
	"judgemessage.txt", "teammessage.txt", "judgeerror.txt", "score.txt", "score_multiplier.txt", nextPassName,
}

const remarksRoom = 4 << 10

const checkerRole, interactorRole = "checker", "interactor"

// A hearing is one run of a checker or an interactor.
type hearing struct {
	*Checker
	role     string
	outOf    float64
	command  sandbox.Command
	said     head // the start of standard error
	printed  head // of a checker's standard output
	stderr   tail
	feedback map[string]string
	trail    *trail
	result   sandbox.Result

	// output returns what the contestant wrote, and hearAgain runs the checker on other output.
	output    func() ([]byte, error)
	hearAgain func(output []byte) (*hearing, error)
}

// prepare returns a hearing whose command lacks only the contestant's output.
func (c *Checker) prepare(role string, test Test, opened *openFiles) (*hearing, error) {
	h := &hearing{
		Checker: c, role: role, outOf: test.OutOf, trail: test.trail,
		said: head{room: remarksRoom}, feedback: map[string]string{},
	}
	var names []string
	collect := map[string]func(io.Reader) error{}
	args := test.CheckerArgs
	switch {
	case c.Convention == Testlib:
		names = []string{inputName, outputName, answerName}
	case c.Convention == CMS && role == checkerRole:
		names = []string{inputName, answerName, outputName}
	case c.Convention == Lemon && role == checkerRole:
		names = []string{inputName, outputName, answerName}
		folder := sandbox.ScratchDir + "/"
		args = []string{fmt.Sprintf("%.0f", test.OutOf), folder + scoreName, folder + messageName}
		collect[scoreName], collect[messageName] = h.keeper(scoreName), h.keeper(messageName)
	case c.Convention == ICPC:
		folder := feedbackName
		if h.trail != nil {
			folder = sandbox.KeepDir + "/"
		}
		names = []string{inputName, answerName, folder}
		for _, name := range feedbackFiles {
			collect[folder+name] = h.keeper(name)
		}
	default:
		return nil, fmt.Errorf("unknown convention %q: use %q, %q or, for a checker, %q",
			c.Convention, Testlib, ICPC, CMS)
	}
	for i, name := range names {
		names[i] = sandbox.ScratchDir + "/" + name
	}
	limits := c.Limits.sandbox()
	limits.Grace = 10 * limits.Wall
	limits.Scratch += c.Limits.Output
	h.command = c.Program.command(limits, append(names, args...))
	h.command.Collect, h.command.Stderr = collect, io.MultiWriter(&h.said, &h.stderr)
	if h.trail != nil {
		if err := h.trail.lend(&h.command); err != nil {
			return nil, err
		}
	}
	if err := opened.place(&h.command, inputName, test.Input, "input"); err != nil {
		return nil, err
	}
	return h, opened.place(&h.command, answerName, test.Answer, "answer")
}

// keeper returns what notes the start of a file that the program leaves.
func (h *hearing) keeper(name string) func(io.Reader) error {
	return func(file io.Reader) error {
		if h.trail != nil && strings.HasSuffix(name, "message.txt") {
			file = h.trail.additions(name, file)
		}
		data, err := io.ReadAll(io.LimitReader(file, remarksRoom))
		h.feedback[name] = string(data)
		return err
	}
}

// A starter is a pool, or one of its slots.
type starter interface {
	Run(context.Context, sandbox.Command) (sandbox.Result, error)
}

// hear runs the program on an output that is complete.
func (c *Checker) hear(ctx context.Context, on starter, role string, test Test, output *spool) (*hearing, error) {
	var opened openFiles
	defer opened.close()
	h, err := c.prepare(role, test, &opened)
	if err != nil {
		return nil, err
	}
	content, err := output.reader()
	if err != nil {
		return nil, err
	}
	if c.Convention == ICPC || role == interactorRole {
		h.command.Stdin = content
	} else {
		addData(&h.command, outputName, content, output.size)
	}
	if role == checkerRole {
		h.printed.room, h.command.Stdout = remarksRoom, &h.printed
	}
	if h.result, err = on.Run(ctx, h.command); err != nil {
		return nil, h.unrunnable(err)
	}
	return h, nil
}

// allowRehearing sets output and hearAgain.
func (h *hearing) allowRehearing(ctx context.Context, on starter, test Test, output func() ([]byte, error)) {
	h.output = output
	h.hearAgain = func(other []byte) (*hearing, error) {
		return h.hear(ctx, on, h.role, test, &spool{small: other, size: int64(len(other))})
	}
}

// check has the checker judge an output.
func (c *Checker) check(ctx context.Context, pool *sandbox.Pool, test Test, output *spool) (ruling, error) {
	h, err := c.hear(ctx, pool, checkerRole, test, output)
	if err != nil {
		return ruling{}, err
	}
	h.allowRehearing(ctx, pool, test, output.bytes)
	r, err := h.rule()
	if h.result.Hindrance != "" && (err != nil || r.rejected) {
		return ruling{}, errors.New(h.result.Hindrance)
	}
	if err != nil || r.rejected || c.Next == nil {
		return r, err
	}
	next, err := c.Next.check(ctx, pool, test, output)
	if !next.rejected && next.credit == nil {
		next = r
	}
	return next, err
}

// unrunnable does not wrap err, or a caller would think that the contestant's program
// could not be started.
func (h *hearing) unrunnable(err error) error {
	if errors.Is(err, sandbox.ErrNotExecutable) {
		return h.fault("cannot be started: %v", err)
	}
	return err
}

func (c *Checker) doubted(role string) error {
	return fmt.Errorf("the %s did not give full marks, but %w", strings.TrimSpace(role+" "+c.Name), c.Doubt)
}

func (h *hearing) fault(format string, args ...any) error {
	message := fmt.Sprintf("the %s %s", strings.TrimSpace(h.role+" "+h.Name), fmt.Sprintf(format, args...))
	return &CheckerError{Name: h.Name, Message: message}
}

// A CheckerError is an [ErrChecker] that says whose it is.
type CheckerError struct {
	Name    string // the checker's or interactor's
	Message string
}

func (e *CheckerError) Error() string { return e.Message }
func (*CheckerError) Unwrap() error   { return ErrChecker }
