package cluster

import (
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// configured applies the text of a server's configuration file.
func configured(t *testing.T, text string) func(*server.Options) {
	return func(o *server.Options) { must(t, o.ProcessConfigString(text)) }
}

func (r *rig) submitLarge(problem string, bytes int) {
	r.write(files{
		"ws/problems/" + problem + "/tests/1.in":  "1 2\n" + strings.Repeat("0\n", bytes/2),
		"ws/problems/" + problem + "/tests/1.ans": "3\n", "ws/solutions/ann/" + problem: shell + adds,
	})
}

func TestAServerWithLittleRoomJudgesWhatFits(t *testing.T) {
	t.Parallel()
	for name, text := range map[string]string{
		"in all": "jetstream { max_file: 8MB }",
		"for an account that requires bounds": `no_auth_user: ann
			accounts { A { users: [{user: ann, password: x}], jetstream { max_file: 8MB, max_bytes_required: true } } }`,
	} {
		t.Run(name, func(t *testing.T) {
			if name != "in all" {
				onlyInCI(t)
			}
			r := newRig(t, configured(t, text))
			r.submitLarge("fits", 2<<20)
			r.submitLarge("huge", 6<<20)
			r.worker("only")
			grading := r.grade()
			grading.report(2, "AC JE")
			grading.wantSaid("has no room", "insufficient storage resources", "raise its limit")
			r.wantTidy()

			r.submitLarge("huge", 3<<20)
			if results := r.grade().report(0, "AC AC").Results; !results[0].Cached {
				t.Error("the result from before is lost")
			}
		})
	}
}

func TestNATSsOwnErrorIsShown(t *testing.T) {
	r := newRig(t, configured(t, "jetstream { max_file: 1MB }"))
	r.bothFail([]string{"--nats", r.url}, "has no room", "insufficient storage resources", "it needs 4MB")

	r.stopServer()
	r.options.JetStreamMaxStore = 1 << 30
	r.startServer()
	other := jetstream.StreamConfig{Name: "OTHER", Subjects: []string{"cairn.>"}}
	_, err := r.plainClient().CreateStream(t.Context(), other)
	must(t, err)
	r.bothFail([]string{"--nats", r.url}, "subjects overlap with an existing stream")
}

// plainClient makes no streams.
func (r *rig) plainClient() jetstream.JetStream {
	conn, err := nats.Connect(r.url)
	must(r.t, err)
	r.t.Cleanup(conn.Close)
	js, err := jetstream.New(conn)
	must(r.t, err)
	return js
}

func TestStreamsWithoutABoundGetOneAndKeepTheirMessages(t *testing.T) {
	r := newRig(t)
	js := r.plainClient()
	for _, c := range []jetstream.StreamConfig{
		{Name: jobStream, Subjects: []string{"cairn.jobs.>"}, Retention: jetstream.WorkQueuePolicy},
		{Name: resultStream, Subjects: []string{"cairn.results.>"}},
	} {
		c.MaxAge = abandonedAfter
		_, err := js.CreateStream(t.Context(), c)
		must(t, err)
	}
	const left = 6
	for range left {
		_, err := js.Publish(t.Context(), "cairn.results.old.id", make([]byte, streamBytes/4))
		must(t, err)
	}
	release := r.submitHeld("ann")
	worker, grading := r.worker("only"), r.grade()
	worker.await("ann/sum: judging")
	streams := 0
	for info := range js.ListStreams(t.Context()).Info() {
		streams++
		if info.Config.MaxBytes <= 0 || info.Config.Discard != jetstream.DiscardNew {
			t.Errorf("%s has the bound %d, and %s", info.Config.Name, info.Config.MaxBytes, info.Config.Discard)
		}
	}
	release()
	grading.report(0, "AC")
	if n := r.count(r.client(), resultStream); streams != 3 || n != left {
		t.Errorf("there were %d streams, and %d old messages are left", streams, n)
	}
}

func TestAFullStreamLosesNothing(t *testing.T) {
	onlyInCI(t)
	r := newRig(t)
	c := r.client()
	bound := func(stream jetstream.Stream, bytes int64) {
		bounded := stream.CachedInfo().Config
		bounded.MaxBytes = bytes
		_, err := c.js.UpdateStream(t.Context(), bounded)
		must(t, err)
	}
	r.worker("only", "-j", "2")
	r.submit("ann", "bob", "cat", "dan")
	bound(c.jobs, 1000) // for one job at a time
	bound(c.results, 10)
	r.grade().report(0, "AC AC AC AC")

	bound(c.jobs, 10)
	r.submit("eve")
	grading := r.grade("--wait", "200ms")
	grading.report(2, "AC AC AC AC JE")
	grading.wantSaid("maximum bytes exceeded", "raise max_bytes of CAIRN_JOBS")
}
