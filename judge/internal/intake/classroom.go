package intake

import (
	"strings"

	"cairn/judge/internal/memo"
)

// githubName matches a login, or a team's name as a repository's has it.
var githubName = memo.Regexp(`^[\w.-]+$`)

// readClassroom reads what gh classroom clone makes: nim-submissions/nim-alee.
func (s *search) readClassroom(dir *node, entries []*node) (found []delivery) {
	assignment, ok := strings.CutSuffix(dir.stem(), "-submissions")
	others := 0
	for _, n := range entries {
		login, isRepository := strings.CutPrefix(n.name, assignment+"-")
		if ok && isRepository && n.folder && githubName().MatchString(login) {
			d := newDelivery(n, sender{name: login, login: login}, ".")
			d.assignment = assignment
			found = append(found, d)
		} else if n.holdsFiles() {
			others++
		}
	}
	if others >= len(found) {
		return nil
	}
	return found
}
