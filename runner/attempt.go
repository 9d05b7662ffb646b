package runner

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"cairn/runner/compare"
	"cairn/runner/sandbox"
)

// An outcome is everything known about one run.
type outcome struct {
	sandbox.Result
	limits sandbox.Limits
	stderr string // its end
	output []byte // its start
	fault  string // see Program.Diagnose

	noOutputFile   bool
	outputFileSize int64

	unjudged bool // there is no answer or interactor to say that the output is right
	mismatch *compare.Mismatch
	kept     *spool // the output, if a checker is to read it
	ruling   ruling
	talk     *talk // nil without an interactor
}

// attempt runs the program once.
func (j Job) attempt(
	ctx context.Context, pool *sandbox.Pool, test Test, limits sandbox.Limits, alone bool,
) (run outcome, err error) {
	var stderr tail
	command := j.Program.command(limits, test.Args)
	if len(test.Args) > 0 && command.Snapshot != nil && command.Snapshot.AtEntry {
		command.Snapshot = nil // the copy would not be exact
	}
	command.Stderr, command.Alone = &stderr, alone
	command.RefuseThreads, command.ReadOnly = j.RefuseThreads, j.ReadOnly && j.OutputFile == ""
	j.Program.addFiles(&command, test.Files)
	var opened openFiles
	defer opened.close()

	start := head{room: evidenceRoom}
	writers := []io.Writer{&start}
	if test.Output != nil {
		output, err := test.Output()
		if err != nil {
			return run, fmt.Errorf("save the output: %w", err)
		}
		writers = append(writers, output)
	}
	var checking *comparison
	switch {
	case test.Answer == nil:
	case j.Checker != nil && (j.Interactor == nil || j.Interactor.Convention == Testlib):
		run.kept = new(spool)
		writers = append(writers, run.kept)
	case j.Interactor == nil:
		answer, err := opened.open(test.Answer, "answer")
		if err != nil {
			return run, err
		}
		checking = &comparison{rule: *cmp.Or(test.Rule, &j.Rule), answer: answer}
		writers = append(writers, checking)
	}
	output := io.MultiWriter(writers...)

	if j.Interactor != nil {
		err = j.converse(ctx, pool, test, command, output, &run, &stderr)
	} else if err = j.connect(&command, test, output, &opened, &run); err == nil {
		run.limits = command.Limits
		run.Result, err = pool.Run(ctx, command)
	}
	run.stderr, run.output = stderr.String(), start.data
	if j.Program.Diagnose != nil && !run.Succeeded() {
		run.fault, run.stderr = j.Program.Diagnose(run.stderr)
	}
	run.unjudged = test.Answer == nil && run.talk == nil
	if checking != nil {
		var failure error
		run.mismatch, failure = checking.finish()
		if err == nil && failure != nil {
			err = fmt.Errorf("compare the output: %w", failure)
		}
	}
	if err != nil {
		run.kept.Close()
	}
	return run, err
}

func (p Program) command(limits sandbox.Limits, args []string) sandbox.Command {
	return sandbox.Command{
		Program: p.Dir, Args: slices.Concat(p.Args, args), Env: p.Env, Readable: p.Readable, Limits: limits,
		Snapshot: p.Snapshot,
	}
}

// connect gives the command its input and output, as streams or as files.
func (j Job) connect(command *sandbox.Command, test Test, output io.Writer, opened *openFiles, run *outcome) error {
	if j.OutputFile == "" {
		command.Stdout = output
	} else {
		run.noOutputFile = true
		command.Limits.Scratch += j.Limits.Output
		command.Collect = map[string]func(io.Reader) error{j.OutputFile: func(file io.Reader) (err error) {
			run.noOutputFile = false
			run.outputFileSize, err = io.Copy(output, io.LimitReader(file, j.Limits.Output+1))
			return err
		}}
	}
	if j.InputFile != "" {
		return opened.place(command, j.InputFile, test.Input, "input")
	}
	input, err := opened.open(test.Input, "input")
	command.Stdin = input
	return err
}

// openFiles are the test data that one run has open.
type openFiles []io.Closer

func (o *openFiles) close() {
	for _, file := range *o {
		file.Close()
	}
}

// open opens a source, which is empty if nil.
func (o *openFiles) open(source Source, what string) (io.Reader, error) {
	if source == nil {
		return strings.NewReader(""), nil
	}
	file, err := source()
	if err != nil {
		return nil, fmt.Errorf("read the %s: %w", what, err)
	}
	*o = append(*o, file)
	return file, nil
}

// place puts a source in the command's working folder, and makes room for it.
func (o *openFiles) place(command *sandbox.Command, name string, source Source, what string) error {
	content, err := o.open(source, what)
	if err != nil {
		return err
	}
	if file, ok := content.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			addData(command, name, file, info.Size())
			return nil
		}
	}
	data, err := io.ReadAll(content)
	if err != nil {
		return fmt.Errorf("read the %s: %w", what, err)
	}
	addData(command, name, bytes.NewReader(data), int64(len(data)))
	return nil
}

func addData(command *sandbox.Command, name string, content io.Reader, size int64) {
	if command.Data == nil {
		command.Data = map[string]io.Reader{}
	}
	command.Data[name] = content
	command.Limits.Scratch += size
}
