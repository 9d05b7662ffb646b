package lang

import (
	"slices"
	"strings"

	"cairn/judge/internal/memo"
)

// onlineJudge matches what defines ONLINE_JUDGE, as a word or within a shell's command.
var onlineJudge = memo.Regexp(`(^|\s)(-[Dd] ?|[-/]d(efine)?:|--(cfg|define)[= ])?ONLINE_JUDGE(=\S*)?(\s|$)`)

// withoutOnlineJudge returns the toolchain for [Code.Offline] and [Code.Macro].
func (t *Toolchain) withoutOnlineJudge(instead string) *Toolchain {
	t = t.variant()
	t.offline = true
	t.Fallbacks = slices.Clone(t.Fallbacks)
	for i, options := range t.Fallbacks {
		t.Fallbacks[i] = withoutDefinition(options, instead)
	}
	for _, words := range []*[]string{&t.Build, &t.Previous, &t.Link, &t.Run, &t.Env} {
		*words = withoutDefinition(*words, instead)
	}
	return t
}

func withoutDefinition(words []string, instead string) (kept []string) {
	for _, word := range words {
		if instead != "" {
			word = strings.ReplaceAll(word, "ONLINE_JUDGE", instead)
		}
		rest := onlineJudge().ReplaceAllString(word, " ")
		switch last := len(kept) - 1; {
		case rest == word || strings.TrimSpace(rest) != "":
			kept = append(kept, rest)
		case last >= 0 && slices.Contains([]string{"-D", "-d", "--cfg", "--define"}, kept[last]):
			kept = kept[:last]
		}
	}
	return kept
}
