package lang

import (
	"slices"
	"strings"

	"cairn/judge/internal/memo"
)

// onlineJudge matches what defines ONLINE_JUDGE, as a word or within a shell's command.
var onlineJudge = memo.Regexp(`(^|\s)(-[Dd] ?|[-/]d(efine)?:|--(cfg|define)[= ])?ONLINE_JUDGE(=\S*)?(\s|$)`)

// withoutOnlineJudge returns the toolchain for [Code.Offline].
func (t *Toolchain) withoutOnlineJudge() *Toolchain {
	toolchain, language := *t, *t.Language
	toolchain.Language, toolchain.offline = &language, true
	language.Fallbacks = slices.Clone(language.Fallbacks)
	lists := []*[]string{&language.Build, &language.Previous, &language.Link, &language.Run, &language.Env}
	for i := range language.Fallbacks {
		lists = append(lists, &language.Fallbacks[i])
	}
	for _, list := range lists {
		*list = withoutDefinition(*list)
	}
	return &toolchain
}

func withoutDefinition(words []string) (kept []string) {
	for _, word := range words {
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
