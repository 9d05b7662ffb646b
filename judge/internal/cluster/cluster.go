// Package cluster has a batch's jobs judged on other machines, through a NATS
// server with JetStream. It uses nothing newer than server 2.9. The grading command
// is a [Batch], and each of the other machines runs [Work].
//
// # One job, there and back
//
//  1. Each worker keeps announcing its status: languages, isolation and slots
//     (status.go). Workers that can take the same jobs share one queue.
//  2. [Batch.Judge] makes the problem's tests and limits as local grading does, and
//     describes them in a manifest (manifest.go). The manifest, the tests and the
//     source are copied to the outbox, under their hashes (outbox.go).
//  3. Unless its answer is in the cache, the job waits for a place in a queue whose
//     workers meet its requirements (registry.go). Its files go to the batch's
//     object store, and the job to the queue (delivery.go, store.go).
//  4. A worker takes it (handle.go), fetches what its cache lacks, and judges it
//     (session.go). After any failure it checks that its toolchains still work
//     (health.go). It stores its answer, then tells the batch, and only then acknowledges the job.
//  5. The batch reads the answer. A job that is neither queued nor answered was lost,
//     and is sent again; of several answers, the first counts. Where an answer may say
//     more about the worker than the submission, another machine is asked (retry.go).
//  6. [Batch.Close] takes the batch off the server. What a killed command leaves there
//     is taken over by the next (cleanup.go).
//
// # Trust
//
// A job is data. Commands come from the worker's own configuration, every path
// in a job is replaced by one in the worker's cache, and its programs run in the
// worker's own sandboxes. Neither side uses a server that lets anyone in (guard.go).
//
// # Subjects
//
//	cairn.jobs.QUEUE.BATCH.ID      stream CAIRN_JOBS: a job, until it is acknowledged
//	cairn.results.BATCH.ID         stream CAIRN_RESULTS: its answer
//	cairn.results.BATCH.ID.starts  how often it was started alone
//	cairn-BATCH                    object store: the batch's files, and large answers
//	cairn.told.BATCH.ID            not stored: the answer again, once the stream has taken or refused it
//	cairn.roll, cairn.workers      not stored: a call for the workers' statuses, and those
//	cairn.alive.BATCH              not stored: answered while the batch's command runs
//	cairn.ended.BATCH              not stored: its jobs are no longer wanted
package cluster

import (
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"cairn/judge/internal/cache"
	"cairn/judge/internal/memo"
)

const (
	jobStream, resultStream = "CAIRN_JOBS", "CAIRN_RESULTS"
	storePrefix             = "cairn-"
	storeStreamPrefix       = "OBJ_" + storePrefix

	rollSubject, statusSubject = "cairn.roll", "cairn.workers"
	alivePrefix, endedPrefix   = "cairn.alive.", "cairn.ended."

	// abandonedAfter is how long the server keeps what a killed command left.
	abandonedAfter = 24 * time.Hour
)

// An address says where a job and its answer are.
type address struct{ queue, batch, id string }

func (a address) job() string    { return "cairn.jobs." + a.queue + "." + a.batch + "." + a.id }
func (a address) result() string { return "cairn.results." + a.batch + "." + a.id }
func (a address) told() string   { return "cairn.told." + a.batch + "." + a.id }
func (a address) starts() string { return a.result() + ".starts" }

var (
	subjectForm = memo.Regexp(`^cairn\.(?:jobs\.(\w+)|results)\.([\w-]+)\.(\w+)$`)
	queueForm   = memo.Regexp(`^\w+$`)
	batchForm   = memo.Regexp(`^[0-9a-f]{12}-[0-9a-f]{12}$`)
	hashForm    = memo.Regexp(`^[0-9a-f]{64}$`)
)

// addressOf reads the subject of a job or of an answer, which has no queue.
func addressOf(subject string) (_ address, ok bool) {
	parts := subjectForm().FindStringSubmatch(subject)
	if parts == nil {
		return address{}, false
	}
	return address{parts[1], parts[2], parts[3]}, true
}

// shortHash returns a hash that can be part of a subject.
func shortHash(parts ...string) string { return cache.KeyOf(parts...).String()[:24] }

func randomName() string { return shortHash(rand.Text()) }

// listed joins the first few phrases, and counts the rest.
func listed(phrases []string) string {
	const most = 4
	if len(phrases) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(phrases[:most], "; "), len(phrases)-most)
	}
	return strings.Join(phrases, "; ")
}
