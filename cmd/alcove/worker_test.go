package main

import (
	"bytes"
	"crypto/x509"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/core/shelf"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/format"
	"github.com/alcove-library/alcove/internal/format/mfcc"
	"github.com/alcove-library/alcove/internal/format/narration/narrationtest"
	"github.com/alcove-library/alcove/internal/format/synth"
	"github.com/alcove-library/alcove/internal/platform/espeak"
	"github.com/alcove-library/alcove/internal/platform/httpx"
	"github.com/alcove-library/alcove/internal/platform/offload"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// tinyFilm has four segments.
const tinyFilm = "-f lavfi -i testsrc2=64x36:rate=5 -f lavfi -i sine=sample_rate=8000 -t 24 -c:v libx264 -preset ultrafast -g 10 -c:a pcm_s16le"

// startWorker returns what kills it.
func (u *user) startWorker(name string, args ...string) (kill func()) {
	cmd := u.command(append([]string{"worker", "--name", name, "--jobs", "1"}, args...)...)
	cmd.Stderr = u.t.Output()
	apptest.Must(u.t, cmd.Start())
	kill = sync.OnceFunc(func() {
		apptest.Must(u.t, cmd.Process.Kill())
		_ = cmd.Wait()
	})
	u.t.Cleanup(kill)
	return kill
}

func countReady(pool offload.WorkerPool) (ready int) {
	for _, w := range pool.Workers {
		if pool.Broker.Connected && w.State == offload.Ready {
			ready++
		}
	}
	return ready
}

// record gives each kind that the workers have had as, for instance, "segments 2/1": two done, and one taken back.
func record(pool offload.WorkerPool) string {
	sums := map[string][2]int{}
	for _, w := range pool.Workers {
		for _, k := range w.Kinds {
			sums[k.Kind] = [2]int{sums[k.Kind][0] + k.Done, sums[k.Kind][1] + k.Failed}
		}
	}
	var had []string
	for kind, sum := range sums {
		if sum != [2]int{} {
			had = append(had, fmt.Sprintf("%s %d/%d", kind, sum[0], sum[1]))
		}
	}
	slices.Sort(had)
	return strings.Join(had, ", ")
}

// heldFFmpeg notes which worker has started it, and goes no further while there is a file named hold.
const heldFFmpeg = `#!/bin/sh
echo "$WORKER" >>"$HOME/started"
while [ -e "$HOME/hold" ]; do
	kill -0 $PPID 2>/dev/null || exit 1
	sleep 0.05
done
exec %s "$@"
`

func TestKillingAWorkerOrTheBrokerMidJobLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	needsSignals(t)
	ffmpeg, broker, u := testenv.Tool(t, "ffmpeg"), testenv.NewNATS(t), newUser(t)
	film := u.write("Films/Tides (2001).mkv", nil)
	apptest.Must(t, exec.Command(ffmpeg, append(strings.Fields("-v error -y "+tinyFilm), film)...).Run())
	u.scan(u.media)
	path := os.Getenv("PATH")
	u.env = []string{"PATH=" + path, "ALCOVE_NATS=nats://" + broker.Address}
	s := u.start("serve")
	s.key = u.newKey()

	pool := func() offload.WorkerPool { return get[offload.WorkerPool](s, "system/workers") }
	work, file := all[shelf.Work](s, "works?type=movie")[0].ID, u.read(`SELECT lower(hex(id)) FROM media_assets`)[0]
	segment := func(number int) (contents []byte) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprintf("%s/stream/files/%s/hls/480-a1/%d", s.address, file, number), nil)
		request.Header.Set("Authorization", "Bearer "+s.key)
		reply, err := http.DefaultClient.Do(request)
		if err == nil {
			defer reply.Body.Close()
			contents, err = io.ReadAll(reply.Body)
		}
		if err != nil || reply.StatusCode != http.StatusOK || !bytes.Contains(contents, []byte("moof")) {
			t.Errorf("segment %d: %v: %.200q", number, err, contents)
		}
		return contents
	}
	askForCopy := func(quality string) {
		s.expect(http.StatusCreated, http.MethodPost, fmt.Sprintf("/api/v1/works/%s/copies", work), apptest.Body{"quality": quality})
	}
	// finishedCopy returns the one copy, and deletes it.
	finishedCopy := func() []byte {
		var copies []convert.Copy
		apptest.Eventually(t, "the copy was ready", func() bool {
			copies = get[httpx.Page[convert.Copy]](s, "copies").Items
			return copies[0].State == "ready" || copies[0].State == "failed"
		})
		kept, _ := filepath.Glob(filepath.Join(u.data, "copies", "*"))
		apptest.Equal(t, "the copies, their files and any failure", []any{len(copies), len(kept), copies[0].Failure}, []any{1, 1, ""})
		defer s.expect(http.StatusNoContent, http.MethodDelete, fmt.Sprint("/api/v1/copies/", copies[0].ID), nil)
		return s.expect(http.StatusOK, http.MethodGet, fmt.Sprint("/stream/copies/", copies[0].ID), nil)
	}
	same := func(what string, got, want []byte) {
		t.Helper()
		if !bytes.Equal(got, want) {
			t.Errorf("%s: its %d bytes are not the %d that the server made", what, len(got), len(want))
		}
	}

	// With no broker, the server makes what all that follows must equal.
	own := [][]byte{segment(0), segment(1), segment(2)}
	apptest.Must(t, os.RemoveAll(filepath.Join(u.data, "cache", "converted")))
	askForCopy("480")
	ownCopy := finishedCopy()

	held, hold := filepath.Join(u.home, "held"), filepath.Join(u.home, "hold")
	apptest.Must(t, os.Mkdir(held, 0o700))
	apptest.Must(t, os.WriteFile(filepath.Join(held, "ffmpeg"), fmt.Appendf(nil, heldFFmpeg, ffmpeg), 0o700))
	kill, runs := map[string]func(){}, 0
	hire := func(name string) {
		u.env = append(u.env, "PATH="+held+":"+path, "WORKER="+name)
		kill[name] = u.startWorker(name, "--server", s.address)
	}
	awaitWorkers := func(count int) {
		t.Helper()
		apptest.Eventually(t, fmt.Sprint(count, " workers were ready"), func() bool { return countReady(pool()) == count })
	}
	started := func() []string {
		log, _ := os.ReadFile(filepath.Join(u.home, "started"))
		return strings.Fields(string(log))
	}
	nextToStart := func() string {
		t.Helper()
		apptest.Eventually(t, "a worker started ffmpeg", func() bool { return len(started()) > runs })
		runs++
		return started()[runs-1]
	}
	hire("attic")
	hire("study")
	broker.Start("--jetstream")
	awaitWorkers(2)
	same("a worker's segment", segment(1), own[1])
	nextToStart()
	apptest.Equal(t, "once they have appeared", record(pool()), "segments 1/0")

	// The viewer gets the segment from the server.
	apptest.Must(t, os.WriteFile(hold, nil, 0o600))
	played := make(chan []byte, 1)
	go func() { played <- segment(2) }()
	kill[nextToStart()]()
	same("the segment of a killed worker", <-played, own[2])
	hire("cellar")
	awaitWorkers(2)

	// The other worker takes the copy over, and needs no broker to finish it.
	askForCopy("480")
	kill[nextToStart()]()
	survivor := nextToStart()
	broker.Kill()
	apptest.Eventually(t, "the server missed the broker", func() bool { return !pool().Broker.Connected })
	same("a segment with no broker", segment(0), own[0])
	apptest.Must(t, os.Remove(hold))
	same("the copy that outlived a worker and the broker", finishedCopy(), ownCopy)
	apptest.Equal(t, "after that", record(pool()), "copies 1/1, segments 1/1")

	// With the last worker killed, the server makes the copy.
	broker.Start("--jetstream")
	restarted := pool()
	apptest.Eventually(t, "the last worker was back, and asking for work", func() bool {
		now := pool()
		return countReady(now) == 1 && slices.ContainsFunc(now.Workers, func(w offload.WorkerStatus) bool {
			return !slices.ContainsFunc(restarted.Workers, func(before offload.WorkerStatus) bool { return before.LastSeenAt.Equal(w.LastSeenAt) })
		})
	})
	apptest.Must(t, os.WriteFile(hold, nil, 0o600))
	askForCopy("480")
	apptest.Equal(t, "who took it", nextToStart(), survivor)
	kill[survivor]()
	same("the copy of the last worker", finishedCopy(), ownCopy)
	apptest.Equal(t, "in the end", []any{record(pool()), len(started())}, []any{"copies 1/2, segments 1/1", runs})
}

func TestAWorkerDoesEveryKindOverTLSAndNothingOfTheVault(t *testing.T) {
	t.Parallel()
	for _, program := range []string{"ffmpeg", "tesseract", "espeak-ng"} {
		testenv.Tool(t, program)
	}
	broker, u := testenv.NewNATS(t), newUser(t)
	certPEM, keyPEM := issue(t, x509.NewCertPool(), "localhost")
	cert, key := u.write("cert.pem", certPEM), u.write("key.pem", keyPEM)
	broker.Start("--jetstream", "--auth", "token", "--tlsverify", "--tlscert", cert, "--tlskey", key, "--tlscacert", cert)
	url := "tls://token@" + broker.Address
	a := apptest.New(t, func(c *app.Config) {
		c.Broker, c.Version = offload.Broker{URL: url, CA: cert, Cert: cert, Key: key}, strings.Fields(u.succeed("version"))[1]
		c.Reach.TLSCert, c.Reach.TLSKey, c.Reach.BasePath = cert, key, "/alcove"
	})
	address := strings.Replace(a.Run(apptest.Brisk()), "http:", "https:", 1) + "/alcove"
	u.env = []string{"PATH=" + os.Getenv("PATH")}
	u.startWorker("attic", "--nats", url, "--nats-ca", cert, "--nats-cert", cert, "--nats-key", key, "--server", address, "--server-ca", cert)
	apptest.Eventually(t, "the worker was ready", func() bool { return countReady(a.Workers.Status()) == 1 })
	awaitRow := func(query string) string {
		t.Helper()
		apptest.Eventually(t, "there was a row for "+query, func() bool { return len(a.Strings(query)) > 0 })
		return a.Strings(query)[0]
	}
	folderOf := func(name string, contents []byte) string { return filepath.Dir(u.write(name, contents)) }

	var page bytes.Buffer
	apptest.Must(t, png.Encode(&page, synth.Page{Text: "The harbour dues are payable on Monday", DPI: 100}.Scan()))
	a.LinkSource(a.Profile, folderOf("Photos/beach.jpg", apptest.Photo(synth.Photo{Width: 640, Height: 400})), "photos")
	a.LinkSource(a.Profile, folderOf("Letters/dues.png", page.Bytes()), "documents")
	awaitRow(`SELECT id FROM local_items WHERE content_kind = 'photos' AND placeholder IS NOT NULL`)
	awaitRow(`SELECT 1 FROM local_item_pages WHERE recognised_text LIKE '%harbour dues%'`)

	chapters, sound := narrationtest.Chapters(1, 1, 6), synth.PCM{SampleRate: espeak.Rate / 2}
	narrator := narrationtest.Narrator{Record: func(more []int16) error {
		sound.Samples = append(sound.Samples, mfcc.Halve(more)...)
		return nil
	}}
	_, err := narrator.Read(t.Context(), narrationtest.Sentences(chapters[0]))
	apptest.Must(t, err)
	tags := format.Facts{Title: "Tale", Album: "Tale", Language: "en", Credits: apptest.By(format.Author, "Ada Marsh")}
	a.Write("Audiobooks/Ada Marsh/Tale/Tale.m4b", synth.MP4(tags, nil, synth.Movie{Sound: sound}))
	a.Write("Books/Tale.epub", synth.EPUB(tags, nil, chapters))
	apptest.Equal(t, "the alignment", awaitRow(`SELECT status || ' ' || coalesce(method, mismatch, error) FROM alignment_jobs WHERE status NOT IN ('pending', 'running')`), "completed speech")
	a.AskForCopies(a.Find("audiobook", "Tale").ID, "audio")
	apptest.Equal(t, "the copy", awaitRow(`SELECT status FROM offline_variants WHERE status IN ('ready', 'failed')`), "ready")

	private := u.write("Private/Secret.mkv", nil)
	apptest.Must(t, exec.Command("ffmpeg", append(strings.Fields("-v error -y "+tinyFilm), private)...).Run())
	keyholder := a.Keyholder()
	keyholder.AddToVault(filepath.Dir(private), library.Kind("adult_content"))
	secret := awaitRow(`SELECT lower(hex(id)) FROM media_assets WHERE file_name = 'Secret.mkv'`)
	apptest.Equal(t, "the worker is free", a.Workers.HasRoom(convert.SegmentWork().Terms), true)
	keyholder.Expect(http.StatusOK, http.MethodGet, "/stream/files/"+secret+"/hls/480/1", nil)
	apptest.Equal(t, "what the worker has had", record(apptest.Get[offload.WorkerPool](a.Client, "system/workers")),
		"alignment 1/0, copies 1/0, recognition 1/0, thumbnails 1/0")
}

func TestWrongWorkerFlagsAreNamed(t *testing.T) {
	t.Parallel()
	u, broker, server := newUser(t), "nats://"+testenv.NewNATS(t).Address, "http://127.0.0.1:0"
	absent := filepath.Join(u.home, "absent")
	u.fail(2, "needs --nats", "worker", "--server", server)
	u.fail(2, "--server", "worker", "--nats", broker)
	u.fail(2, "--server must be an address", "worker", "--nats", broker, "--server", "127.0.0.1")
	u.fail(2, "--jobs must be", "worker", "--nats", broker, "--server", server, "--jobs", "0")
	u.fail(2, "--nats must be an address", "serve", "--nats", "127.0.0.1")
	u.fail(2, "go together", "serve", "--nats", broker, "--nats-cert", absent)
	u.fail(1, "--nats-creds", "serve", "--nats", broker, "--nats-creds", absent)
	u.fail(1, "--server-ca", "worker", "--nats", broker, "--server", server, "--server-ca", absent)
}
