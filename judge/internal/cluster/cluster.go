// Package cluster has a batch's jobs judged on other machines, through a NATS
// server with JetStream. It uses nothing newer than server 2.9.
//
// The grading command is a [Batch]. It makes each problem's tests and limits as
// local grading does, and puts the files in an object store under their hashes.
// A job names a manifest of the problem and the files of one source. A worker
// fetches what its cache lacks, checks it, and calls [grade.Grader.Judge].
//
// Workers announce what they can do. Those that can do the same share one queue,
// a consumer of the work-queue stream, and a batch sends a job to a queue that
// has its languages. It keeps only two jobs for each slot in a queue, so batches
// take turns and a queue that loses its workers strands little.
//
// A worker stores a result before it acknowledges the job. So a job that is
// neither queued nor answered is lost, and is sent again; and whatever is
// delivered or answered twice, one call waits for it and takes one answer.
//
// A worker that is unlike the rest of its queue, because it has withdrawn a language
// or a job is to avoid it, moves to a queue of its own.
//
// A job is data. Commands come from the worker's own configuration, every path
// in a job is replaced by one in the worker's cache, and its programs run in the
// worker's own sandboxes.
//
//	cairn.jobs.QUEUE.BATCH.TICKET      stream CAIRN_JOBS: a job, until it is acknowledged
//	cairn.results.BATCH.TICKET         stream CAIRN_RESULTS: its answer
//	cairn.results.BATCH.TICKET.starts  how often it was started alone
//	cairn-BATCH                        object store: the batch's files, and large answers
//	cairn.roll, cairn.workers          not stored: a call for offers, and the offers
//	cairn.alive.BATCH                  not stored: answered while the batch's command runs
//	cairn.ended.BATCH                  not stored: its jobs are no longer wanted
package cluster

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/grade"
	"cairn/judge/internal/lang"
	"cairn/judge/internal/memo"
)

const (
	jobStream, resultStream = "CAIRN_JOBS", "CAIRN_RESULTS"
	storePrefix             = "cairn-"
	objectPrefix            = "OBJ_" // of an object store's stream

	rollSubject, offerSubject = "cairn.roll", "cairn.workers"
	alivePrefix, endedPrefix  = "cairn.alive.", "cairn.ended."

	// abandonedAfter is how long the server keeps what a killed command left.
	abandonedAfter = 24 * time.Hour
)

// An address says where a job and its answer are.
type address struct{ queue, batch, ticket string }

func (a address) job() string    { return "cairn.jobs." + a.queue + "." + a.batch + "." + a.ticket }
func (a address) result() string { return "cairn.results." + a.batch + "." + a.ticket }
func (a address) starts() string { return a.result() + ".starts" }

var (
	subjectForm = memo.Regexp(`^cairn\.(?:jobs\.(\w+)|results)\.([\w-]+)\.(\w+)$`)
	queueForm   = memo.Regexp(`^\w+$`)
	batchForm   = memo.Regexp(`^[0-9a-f]{12}-[0-9a-f]{12}$`)
)

// addressOf reads the subject of a job or of an answer, which has no queue.
func addressOf(subject string) (_ address, ok bool) {
	parts := subjectForm().FindStringSubmatch(subject)
	if parts == nil {
		return address{}, false
	}
	return address{parts[1], parts[2], parts[3]}, true
}

// A job is one submission on one problem.
type job struct {
	Manifest string // its hash
	Code     lang.Code
	Files    trees    // Code's
	Needs    []string // the IDs of its languages, and of the problem's programs'
	Name     string
	Rerun    bool
	// Again says that it was sent before, and may be why a worker died.
	Again bool
	// Avoid has the IDs of the workers that have had their try.
	Avoid []string
}

// An answer is what became of a job. Only one of its first six fields is set.
type answer struct {
	Result *grade.Result
	Skip   string // why the worker has no way to build or run it
	Fault  string // why it is a JE
	Lost   string // why its files did not arrive
	Stored string // the hash of an answer that is too large for a message
	// Returned says why it is for another worker, which is no fault of the job's.
	Returned string

	// Final says that no other worker would do better.
	Final bool
	By    signature
}

// protocol goes up when the meaning of messages changes and their shape does not.
const protocol = 1

const versionHeader = "Cairn-Version"

// version changes with any field of anything that is sent, so that a build which
// would overlook a field never gets a job.
var version = sync.OnceValue(func() string {
	return fmt.Sprintf("%d/%.8s", protocol, cache.KeyOf(shapeOf(reflect.TypeFor[struct {
		job
		manifest
		answer
		offer
	}]())))
})

func newMessage(subject string, data []byte) *nats.Msg {
	return &nats.Msg{Subject: subject, Data: data, Header: nats.Header{versionHeader: {version()}}}
}

// read decodes a message, unless it is of another version.
func read(header nats.Header, data []byte, into any) error {
	if theirs := header.Get(versionHeader); theirs != version() {
		return fmt.Errorf("a message has version %.40s, and this judge reads version %s: install the same build of judge on every machine", cmp.Or(theirs, "none"), version())
	}
	return decode(data, into)
}

func hashOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// short returns a name for a subject that stands for the parts.
func short(parts ...string) string { return cache.KeyOf(parts...).String()[:24] }

func randomName() string { return short(rand.Text()) }

// listed joins a few of some phrases.
func listed(phrases []string) string {
	const most = 4
	if len(phrases) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(phrases[:most], "; "), len(phrases)-most)
	}
	return strings.Join(phrases, "; ")
}
