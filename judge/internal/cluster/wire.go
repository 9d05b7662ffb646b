package cluster

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/fxamacker/cbor/v2"
	"github.com/nats-io/nats.go"

	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/runner"
)

// A job is one submission on one problem.
type job struct {
	Manifest  string // its hash
	Code      lang.Code
	Files     trees    // Code's
	Languages []string // the IDs of its own, and of those of the problem's programs
	Name      string
	Rerun     bool
	// Again says that it was sent before, and may be why a worker died.
	Again bool
	// Avoid has the IDs of the workers that have tried it.
	Avoid []string
}

// An answer is what became of a job. Only one of its first six fields is set.
type answer struct {
	Result   *grade.Result
	Skip     string // why the worker has no way to build or run it
	Failure  string // why it is a JE
	Lost     string // why it, or its files, did not arrive
	Returned string // why the worker gives it back for another
	Stored   string // the hash of an answer that is too large for a message

	// Final says that no other worker would do better.
	Final bool
	By    workerInfo
	// Setup is [status.setup] for the job's languages.
	Setup string
}

func (a answer) isJudged() bool { return a.Result != nil && a.Result.Verdict != runner.JE }

// Messages are CBOR, as JSON has neither infinity nor bytes that are not UTF-8. A
// field that is tagged json:"-" is sent only if it has a cbor tag too.
var (
	encoder = sync.OnceValues(func() (cbor.EncMode, error) {
		// The second option keeps a pointer to zero, such as a test's 0 points.
		return cbor.EncOptions{Sort: cbor.SortCoreDeterministic, OmitEmpty: cbor.OmitEmptyGoValue}.EncMode()
	})
	decoder = sync.OnceValues(cbor.DecOptions{
		UTF8: cbor.UTF8DecodeInvalid, TagsMd: cbor.TagsForbidden, ExtraReturnErrors: cbor.ExtraDecErrorUnknownField,
		MaxNestedLevels: 750, MaxArrayElements: 1 << 20, MaxMapPairs: 1 << 20,
	}.DecMode)
)

// encode gives equal bytes for equal values, so they can be hashed. It panics on a
// type that cannot be sent.
func encode(value any) []byte {
	mode, _ := encoder()
	data, err := mode.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

var errGarbled = errors.New("a message is garbled")

// decode fills the zero value that into points to. The data may be anything.
func decode(data []byte, into any) error {
	if mode, _ := decoder(); mode.Unmarshal(data, into) != nil {
		return errGarbled
	}
	return nil
}

const (
	// protocol goes up when the meaning of messages changes and their types do not.
	protocol = 3
	// Every version can read these, so workers of another can be named.
	versionHeader, nameHeader = "Cairn-Version", "Cairn-Worker"

	sameBuildAdvice = "install the same build of judge on every machine"
)

// version changes with any field of anything that is sent, so that a build which
// would overlook a field never gets a job.
var version = sync.OnceValue(func() string {
	var parts []string
	seen := map[reflect.Type]bool{}
	var describe func(reflect.Type)
	describe = func(t reflect.Type) {
		parts = append(parts, t.String(), t.Kind().String())
		switch kind := t.Kind(); {
		case kind == reflect.Pointer, kind == reflect.Slice, kind == reflect.Map:
			describe(t.Elem())
		case kind == reflect.Struct && !seen[t]:
			seen[t] = true
			for field := range t.Fields() {
				parts = append(parts, field.Name, string(field.Tag))
				describe(field.Type)
			}
		}
	}
	for _, message := range []any{job{}, manifest{}, answer{}, status{}} {
		describe(reflect.TypeOf(message))
	}
	return fmt.Sprintf("%d/%.8s", protocol, shortHash(parts...))
})

func newMessage(subject string, data []byte) *nats.Msg {
	return &nats.Msg{Subject: subject, Data: data, Header: nats.Header{versionHeader: {version()}}}
}

// read decodes a message, unless it is of another version.
func read(header nats.Header, data []byte, into any) error {
	if theirs := header.Get(versionHeader); theirs != version() {
		return fmt.Errorf("a message has version %.40s, and this judge reads version %s: %s",
			cmp.Or(theirs, "none"), version(), sameBuildAdvice)
	}
	return decode(data, into)
}
