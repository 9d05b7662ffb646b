package polygon

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"

	"cairn/judge/internal/config"
	"cairn/judge/internal/fault"
	"cairn/judge/internal/memo"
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
		ForTypes string  `xml:"for-types,attr"`
		Stages   []named `xml:"stages>stage"`
		Assets   []named `xml:"assets>asset"`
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
	Time          located `xml:"time-limit"`   // milliseconds
	Memory        string  `xml:"memory-limit"` // bytes
	Count         int     `xml:"test-count"`
	InputPattern  string  `xml:"input-path-pattern"`
	AnswerPattern string  `xml:"answer-path-pattern"`
	Tests         []test  `xml:"tests>test"`
	Groups        []group `xml:"groups>group"`
}

// located is an element's text with its line.
type located struct {
	text string
	line int
}

func (v *located) UnmarshalXML(decoder *xml.Decoder, start xml.StartElement) error {
	v.line, _ = decoder.InputPos()
	return decoder.DecodeElement(&v.text, &start)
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

// largestDescriptor has room for the most tests that there may be.
const largestDescriptor = 8 << 20

var declaredEncoding = memo.Regexp(`\A\s*<\?xml[^>]*\bencoding\s*=\s*["']([^"']*)`)

// readDescriptor takes the code page that the file declares, or else the problem's.
func (l *loader) readDescriptor() error {
	data, err := config.ReadSettings(l.file, largestDescriptor)
	if err != nil {
		return err
	}
	encoding := l.Encoding
	var declared text.Encoding
	match := declaredEncoding().FindSubmatch(data)
	if match != nil && declared.Set(string(match[1])) == nil && !strings.HasPrefix(string(declared), "utf-") {
		encoding = declared
	}
	source, _ := config.DecodeSettings(data, encoding, comment())
	decoder := newDecoder(source)
	if err = check(decoder, encoding); err == nil {
		decoder = newDecoder(source)
		err = decoder.Decode(&l.xml)
	}
	if err != nil {
		line, _ := decoder.InputPos()
		return fault.At(fault.Place{File: l.file, Line: line}, "%v: correct it, or download the package again", err)
	}
	return nil
}

var comment = memo.Regexp(`(?s)<!--.*?-->`)

func newDecoder(source string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(source))
	// It is UTF-8 by now, whatever it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder
}

// decisiveAttributes are those whose text can change a result.
var decisiveAttributes = strings.Fields("short-name input-file output-file path cmd from-file group name")

// check refuses deep nesting, and stray bytes where they matter. It leaves other
// faults to decoding.
func check(decoder *xml.Decoder, encoding text.Encoding) error {
	for depth := 0; depth <= config.DeepestSettings; {
		token, err := decoder.RawToken()
		if err != nil {
			return nil
		}
		switch token := token.(type) {
		case xml.StartElement:
			depth++
			for _, attribute := range token.Attr {
				if text.HasStrayBytes(attribute.Value) && slices.Contains(decisiveAttributes, attribute.Name.Local) {
					return fmt.Errorf("%s: the value %w", attribute.Name.Local, text.EncodingError{Stated: encoding})
				}
			}
		case xml.EndElement:
			depth = max(depth-1, 0)
		}
	}
	return fmt.Errorf("this is nested more than %d levels deep", config.DeepestSettings)
}
