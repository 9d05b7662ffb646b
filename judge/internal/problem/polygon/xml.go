package polygon

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"os"

	"cairn/judge/internal/config"
	"cairn/judge/internal/text"
)

// A descriptor is the part of problem.xml that matters for judging.
type descriptor struct {
	XMLName   xml.Name `xml:"problem"`
	ShortName string   `xml:"short-name,attr"`
	Names     []struct {
		Language string `xml:"language,attr"`
		Value    string `xml:"value,attr"`
	} `xml:"names>name"`
	Statements []struct {
		source
		Language string `xml:"language,attr"`
	} `xml:"statements>statement"`
	Judging struct {
		InputFile  string    `xml:"input-file,attr"`
		OutputFile string    `xml:"output-file,attr"`
		RunCount   int       `xml:"run-count,attr"`
		Percent    bool      `xml:"treat-points-from-checker-as-percent,attr"`
		Testsets   []testset `xml:"testset"`
	} `xml:"judging"`
	Resources []struct {
		source
		Assets []named `xml:"assets>asset"`
	} `xml:"files>resources>file"`
	Executables []program `xml:"files>executables>executable"`
	Assets      struct {
		Checker    *checker   `xml:"checker"`
		Interactor *program   `xml:"interactor"`
		Validator  []program  `xml:"validator"` // as in old packages
		Validators []program  `xml:"validators>validator"`
		Solutions  []solution `xml:"solutions>solution"`
		Others     []struct {
			XMLName xml.Name
			Content string `xml:",innerxml"`
		} `xml:",any"`
	} `xml:"assets"`
	Tags []struct {
		Value string `xml:"value,attr"`
	} `xml:"tags>tag"`
}

type named struct {
	Name string `xml:"name,attr"`
}

type source struct {
	Path string `xml:"path,attr"`
	Type string `xml:"type,attr"`
}

type program struct {
	Source source `xml:"source"`
}

type checker struct {
	program
	Name string `xml:"name,attr"` // of a standard one
	Type string `xml:"type,attr"`
	Copy source `xml:"copy"`
}

type solution struct {
	program
	Tag   string `xml:"tag,attr"`
	Extra []struct {
		Tag     string `xml:"tag,attr"`
		Group   string `xml:"group,attr"`
		Testset string `xml:"testset,attr"`
	} `xml:"extra-tags>extra-tag"`
}

type testset struct {
	Name          string  `xml:"name,attr"`
	Time          string  `xml:"time-limit"`   // milliseconds
	Memory        string  `xml:"memory-limit"` // bytes
	Count         int     `xml:"test-count"`
	InputPattern  string  `xml:"input-path-pattern"`
	AnswerPattern string  `xml:"answer-path-pattern"`
	Tests         []test  `xml:"tests>test"`
	Groups        []group `xml:"groups>group"`
}

type test struct {
	Command  string  `xml:"cmd,attr"`
	FromFile string  `xml:"from-file,attr"`
	Sample   bool    `xml:"sample,attr"`
	Group    string  `xml:"group,attr"`
	Points   float64 `xml:"points,attr"`
}

type group struct {
	Name         string  `xml:"name,attr"`
	Points       float64 `xml:"points,attr"`
	Policy       string  `xml:"points-policy,attr"`
	Dependencies []struct {
		Group string `xml:"group,attr"`
	} `xml:"dependencies>dependency"`
}

func (d *descriptor) read(path string) error {
	if err := config.CheckFile(path); err != nil {
		return err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return config.Unreadable(path, err)
	}
	decoder := xml.NewDecoder(bytes.NewReader(text.Decode(data)))
	// It is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(d); err != nil {
		line, _ := decoder.InputPos()
		return fmt.Errorf("%s:%d: %v: correct it, or download the package again", path, line, err)
	}
	return nil
}
