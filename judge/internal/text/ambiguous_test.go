package text

import (
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
)

func TestGBKThatIsAlsoValidUTF8(t *testing.T) {
	for _, word := range []string{"胜", "一", "失", "省", "时", "值", "胜 失"} {
		source := `puts("` + word + `");`
		saved, _ := simplifiedchinese.GBK.NewEncoder().String(source)
		if got := string(Decode([]byte(saved))); got != source {
			t.Errorf("GBK %s became %s", source, got)
		}
	}
	for _, source := range []string{"café", "да", "π", "2×3", "oʻn", "ʤ ə", "ʤ 胜", "һау", "שלום", "ơ"} {
		if got := string(Decode([]byte(source))); got != source {
			t.Errorf("UTF-8 %s became %s", source, got)
		}
	}
}
