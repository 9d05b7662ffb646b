package web

import (
	"cairn/judge/internal/grade"
	"cairn/runner"
)

// These are the types that assets/data.js declares. Students, problems, results
// and tests are referred to by index, and -1 is none. Names have been through
// text.Safe, and other text through lossless.

type summary struct {
	Students  []student   `json:"students"`
	Problems  []problem   `json:"problems"`
	Results   []result    `json:"results"`
	Total     float64     `json:"total"`
	Isolation string      `json:"isolation"`
	Skipped   []omission  `json:"skipped"`
	Errors    []omission  `json:"errors"`
	Since     *comparison `json:"since,omitempty"`
	Stress    []stress    `json:"stress,omitempty"`
	// Unmatched explains work that is matched to nobody, to its submitter and to those whose it may be.
	Unmatched   []omission   `json:"unmatched"`
	Adjustments []adjustment `json:"adjustments,omitempty"`
	Advice      []advice     `json:"advice,omitempty"`
	AfterAdvice string       `json:"afterAdvice,omitempty"`
}

// An adjustment keeps the report's own fields, for a later run to read before it replaces the page.
type adjustment struct {
	grade.Adjustment
	Student int    `json:"student"`
	Column  int    `json:"column"` // the problem
	Changes string `json:"changes"`
}

type advice struct {
	Lead    string `json:"lead"`
	Lines   string `json:"lines"`
	Results []int  `json:"results"`
}

type student struct {
	Key      string  `json:"key"`
	Name     string  `json:"name"`
	ID       string  `json:"id,omitempty"`
	Total    float64 `json:"total"`
	Pending  bool    `json:"pending,omitempty"`
	Late     bool    `json:"late,omitempty"`
	Unlisted bool    `json:"unlisted,omitempty"`
	Skipped  int     `json:"skipped,omitempty"`
	Unjudged []int   `json:"unjudged,omitempty"` // problems
}

type problem struct {
	ID         string  `json:"id"`
	Title      string  `json:"title"`
	Total      float64 `json:"total"`
	Weight     float64 `json:"weight"`
	Time       float64 `json:"time"`
	Memory     int64   `json:"memory"`
	Tests      []test  `json:"tests"`
	Failures   [][]int `json:"failures"` // groups of results
	OutputOnly bool    `json:"outputOnly,omitempty"`
}

type test struct {
	Name   string `json:"name"`
	Ran    int    `json:"ran"`
	Passed int    `json:"passed"`
	Given  ref    `json:"given,omitempty"`
}

// given is what a test consists of.
type given struct {
	Input  excerpt  `json:"input"`
	Args   string   `json:"args,omitempty"`
	Files  []string `json:"files,omitempty"`
	Wholes []whole  `json:"wholes"`
}

// A whole is all of an input or an answer, or else the way to get it.
type whole struct {
	Label   string `json:"label"`
	Name    string `json:"name"` // to save it under
	Size    int64  `json:"size"`
	Data    ref    `json:"data,omitempty"` // base64
	Command string `json:"command,omitempty"`
}

type result struct {
	Student  int            `json:"student"`
	Problem  int            `json:"problem"`
	Verdict  runner.Verdict `json:"verdict"`
	Score    float64        `json:"score"`
	Time     float64        `json:"time"`
	Limit    float64        `json:"limit"` // with Time, of the test that came nearest to its own
	Language string         `json:"language"`
	Failed   int            `json:"failed"`
	Detail   ref            `json:"detail"`
}

type detail struct {
	Source      string    `json:"source"`
	Remarks     []string  `json:"remarks,omitempty"`
	Hints       []string  `json:"hints,omitempty"`
	Hash        string    `json:"hash,omitempty"`
	Toolchain   ref       `json:"toolchain,omitempty"`
	Message     ref       `json:"message,omitempty"`
	Headline    ref       `json:"headline,omitempty"`
	TimeLimit   float64   `json:"timeLimit"` // of tests with none of their own
	Memory      int64     `json:"memory"`
	MemoryLimit int64     `json:"memoryLimit"`
	Groups      ref       `json:"groups,omitempty"`
	Files       []listing `json:"files,omitempty"`
	Runs        [][]any   `json:"runs,omitempty"` // test, verdict, time, memory, and any notes
}

type listing struct {
	Name string `json:"name"`
	Text ref    `json:"text,omitempty"`
	Cut  bool   `json:"cut,omitempty"`
}

// notes is what there is to say about one run.
type notes struct {
	Message     string  `json:"message,omitempty"`
	Fault       string  `json:"fault,omitempty"` // what stopped a debug build
	Points      string  `json:"points,omitempty"`
	Retimed     bool    `json:"retimed,omitempty"`
	NearLimit   bool    `json:"nearLimit,omitempty"`
	Omitted     bool    `json:"omitted,omitempty"` // the output, to bound the page
	Checked     bool    `json:"checked,omitempty"` // other answers may be right too
	Missing     bool    `json:"missing,omitempty"` // no output was handed in
	Limit       float64 `json:"limit,omitempty"`   // the test's own
	MemoryLimit int64   `json:"memoryLimit,omitempty"`
	Case        ref     `json:"case,omitempty"` // the part of the input that is answered wrongly
	CaseNumber  int     `json:"caseNumber,omitempty"`
	Expected    ref     `json:"expected,omitempty"`
	Got         ref     `json:"got,omitempty"`
	Dialogue    ref     `json:"dialogue,omitempty"`
	Stderr      ref     `json:"stderr,omitempty"`
}

// An omission is a skipped file or a judge error.
type omission struct {
	Subject string `json:"subject"`
	Student int    `json:"student"`
	Reason  string `json:"reason"`
}

type comparison struct {
	File      string   `json:"file"`
	Remarks   []string `json:"remarks,omitempty"`
	Changes   []change `json:"changes,omitempty"`
	Unchanged int      `json:"unchanged"`
}

type change struct {
	Name    string `json:"name"`
	Problem string `json:"problem"`
	Result  int    `json:"result"`
	Before  *mark  `json:"before"`
	After   *mark  `json:"after"`
	Causes  string `json:"causes"`
}

type mark struct {
	Verdict string   `json:"verdict"`
	Score   *float64 `json:"score"`
}

type stress struct {
	Problem     string    `json:"problem"`
	Submissions int       `json:"submissions"`
	Inputs      int       `json:"inputs"`
	Warnings    []string  `json:"warnings,omitempty"`
	Findings    []finding `json:"findings,omitempty"`
}

type finding struct {
	Input     ref       `json:"input"`
	Expected  ref       `json:"expected,omitempty"`
	Wholes    []whole   `json:"wholes,omitempty"`
	Validated bool      `json:"validated"`
	Save      string    `json:"save"`
	Exposed   []exposed `json:"exposed"`
}

type exposed struct {
	Result  int            `json:"result"`
	Verdict runner.Verdict `json:"verdict"`
	Message string         `json:"message"`
}
