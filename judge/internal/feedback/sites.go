package feedback

import (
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

var moodleFolder = memo.Regexp(`(?s)^(.*?)_(\d+)(_assignsubmission_[a-z0-9]+_?)`)

// moodleEntry returns "" if Moodle has no number for the contestant. Moodle takes what
// follows a folder's first underscore for the number of a participant, or of a group.
func moodleEntry(batch workspace.Batch, place int) (string, error) {
	c := batch.Contestants[place]
	var folders []string
	numbers := map[string]bool{}
	for _, r := range batch.Receipts[c.Key] {
		if m := moodleFolder().FindStringSubmatch(r.Entry); r.Site == intake.Moodle && m != nil {
			folders, numbers[m[2]] = append(folders, strings.ReplaceAll(m[1], "_", " ")+"_"+m[2]+m[3]), true
		}
	}
	if len(numbers) > 1 {
		return "", fmt.Errorf("--feedback: a zip is for one assignment, and %s has work in several: "+
			"grade each download alone, or give a folder", c.Key)
	}
	// Work that came another way has a place too, unless numbers are read as groups'.
	isListed := batch.Roster.Worksheet() != nil && place < len(batch.Roster.People)
	if folders == nil && isListed && len(batch.Receipts) > 0 && !slices.ContainsFunc(batch.Roster.People, roster.Person.InGroup) {
		name := strings.NewReplacer("_", " ", "/", " ", `\`, " ").Replace(c.Name)
		folders = []string{name + "_" + batch.Roster.People[place].Participant() + "_assignsubmission_file_"}
	}
	if folders == nil {
		return "", nil
	}
	return folders[0] + "/" + fileName, nil
}

var (
	// Text and links have no number of their own, so Canvas attaches nothing to them.
	canvasEntered = memo.Regexp(`^\D*\d+_(text|link)\.html$`)
	notText       = memo.Regexp(`(?i)\.(zip|7z|rar|tar|t?gz|pdf|docx?|png|jpe?g|exe|class|jar)$`)
)

// canvasEntry returns the name of a file that was handed in, or "". Canvas reads the numbers
// of the user and the file from it, and attaches the feedback under that file's name.
func canvasEntry(receipts []intake.Receipt) (name string) {
	for _, r := range receipts {
		if r.Site == intake.Canvas && !canvasEntered().MatchString(r.Entry) {
			if name == "" || notText().MatchString(name) && !notText().MatchString(r.Entry) {
				name = r.Entry
			}
		}
	}
	return name
}
