package grade

// A Comparison is how a report differs from an earlier one.
type Comparison struct {
	File string `json:"file"`
	// Joined and Left list the contestants who are in only one of the two.
	Joined  []string `json:"joined"`
	Left    []string `json:"left"`
	Changes []Change `json:"changes"`
	// Terms says what is different about the problems, whether or not it mattered.
	Terms []string `json:"terms"`
	// Unchanged counts the submissions with the same verdict and score.
	Unchanged int `json:"unchanged"`
}

// A Change is a submission that is new or gone, or has another verdict or score.
type Change struct {
	Contestant string `json:"contestant"`
	Problem    string `json:"problem"`
	// Before or After is nil where there is no submission.
	Before *Mark `json:"before"`
	After  *Mark `json:"after"`
	// Causes lists what else differs: source, tests, checker, limits, scoring or
	// toolchain; or failing those, judge.
	Causes []string `json:"causes"`
}

// A Mark is a verdict, or "not judged", with the score that a pending one lacks.
type Mark struct {
	Verdict string   `json:"verdict"`
	Score   *float64 `json:"score"`
}
