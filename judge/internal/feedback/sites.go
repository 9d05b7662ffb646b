package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cairn/judge/internal/intake"
	"cairn/judge/internal/intake/roster"
	"cairn/judge/internal/memo"
	"cairn/judge/internal/workspace"
)

// This file names the entries of a zip as the course sites read them.

const fileName = "feedback.txt"

// entries returns the name of each contestant's feedback, if the site has a place for it.
func entries(batch workspace.Batch) (map[string]string, error) {
	// Moodle takes feedback for anyone on its worksheet, unless it reads numbers as groups'.
	var listed []roster.Person
	if w := batch.Roster.Worksheet(); w != nil && !slices.ContainsFunc(w.People, roster.Person.InGroup) {
		listed = w.People
	}
	names := map[string]string{}
	for i, c := range batch.Contestants {
		folder, isOne := moodleFolder(batch.Receipts[c.Key])
		if !isOne {
			return nil, fmt.Errorf("--feedback: a zip is for one assignment, and %s has work in several: "+
				"grade each download alone, or give a folder", c.Key)
		}
		if folder == "" && i < len(listed) {
			folder = notInFolder.Replace(c.Name) + "_" + listed[i].Participant() + "_assignsubmission_file_"
		}
		if file := canvasFile(batch.Receipts[c.Key]); file != "" {
			names[c.Key] = file
		} else if folder != "" {
			names[c.Key] = folder + "/" + fileName
		}
	}
	return names, nil
}

var (
	moodleName = memo.Regexp(`(?s)^(.*?)_(\d+)(_assignsubmission_[a-z0-9]+_?)`)
	// Moodle takes what follows a folder's first underscore for the number.
	notInFolder = strings.NewReplacer("_", " ", "/", " ", `\`, " ")
)

// moodleFolder returns "" if no receipt has a number of Moodle's, and false if they have several.
func moodleFolder(receipts []intake.Receipt) (folder string, isOne bool) {
	numbers := map[string]bool{}
	for _, r := range receipts {
		if m := moodleName().FindStringSubmatch(r.Entry); r.Site == intake.Moodle && m != nil {
			folder, numbers[m[2]] = cmp.Or(folder, notInFolder.Replace(m[1])+"_"+m[2]+m[3]), true
		}
	}
	return folder, len(numbers) <= 1
}

var (
	// Text and links have no number of their own, so Canvas attaches nothing to them.
	canvasEntered = memo.Regexp(`\d_(text|link)\.html$`)
	notText       = memo.Regexp(`(?i)\.(zip|7z|rar|tar|t?gz|pdf|docx?|png|jpe?g|exe|class|jar)$`)
)

// canvasFile returns the name of a file that was handed in, or "". Canvas reads the numbers
// of the user and the file from it, and attaches the feedback under that file's name.
func canvasFile(receipts []intake.Receipt) (name string) {
	for _, r := range receipts {
		if r.Site == intake.Canvas && !canvasEntered().MatchString(r.Entry) {
			if name == "" || notText().MatchString(name) && !notText().MatchString(r.Entry) {
				name = r.Entry
			}
		}
	}
	return name
}
