package upkeep

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/alcove-library/alcove/internal/core/access"
	"github.com/alcove-library/alcove/internal/core/tasks"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
)

// requestMetrics are not by route, which would tell of the Vault being used.
type requestMetrics struct {
	answered *prometheus.CounterVec
	waited   *prometheus.HistogramVec
	underWay *prometheus.GaugeVec
}

func newRequestMetrics() requestMetrics {
	return requestMetrics{
		prometheus.NewCounterVec(prometheus.CounterOpts{Name: "alcove_http_requests_total", Help: "Requests answered."}, []string{"kind", "code"}),
		prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "alcove_http_response_start_seconds", Help: "The time until a reply began.", Buckets: prometheus.ExponentialBuckets(0.001, 3, 9),
		}, []string{"kind"}),
		prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "alcove_http_requests_in_flight", Help: "Requests being answered."}, []string{"kind"}),
	}
}

// Measuring counts and times the requests that next answers.
func (u *Upkeep) Measuring(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		kind := "other"
		if first, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/"); first == "api" || first == "stream" {
			kind = first
		}
		underWay := u.requests.underWay.WithLabelValues(kind)
		underWay.Inc()
		defer underWay.Dec()
		began, begun := time.Now(), false
		begin := func(status int) {
			if !begun && status >= http.StatusOK {
				begun = true
				u.requests.answered.WithLabelValues(kind, strconv.Itoa(status)).Inc()
				u.requests.waited.WithLabelValues(kind).Observe(time.Since(began).Seconds())
			}
		}
		next.ServeHTTP(&watchedReply{w, begin}, r)
		begin(http.StatusOK)
	})
}

// watchedReply is not promhttp's, which would hide the connection's deadlines from a reply that must be cut off.
type watchedReply struct {
	http.ResponseWriter
	begin func(status int)
}

func (w *watchedReply) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *watchedReply) WriteHeader(status int) {
	w.begin(status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *watchedReply) Write(p []byte) (int, error) {
	w.begin(http.StatusOK)
	return w.ResponseWriter.Write(p)
}

// ReadFrom lets a file still go straight from disk to socket.
func (w *watchedReply) ReadFrom(from io.Reader) (int64, error) {
	w.begin(http.StatusOK)
	return io.Copy(w.ResponseWriter, from)
}

func (w *watchedReply) Flush() { _ = w.FlushError() } // a Flusher has no way to say

func (w *watchedReply) FlushError() error {
	w.begin(http.StatusOK)
	return http.NewResponseController(w.ResponseWriter).Flush()
}

// readings are the gauges of one scrape.
type readings []prometheus.Metric

func (readings) Describe(chan<- *prometheus.Desc) {}

func (all readings) Collect(to chan<- prometheus.Metric) {
	for _, reading := range all {
		to <- reading
	}
}

func (all *readings) add(name, help string, value float64, labels prometheus.Labels) {
	for label, text := range labels {
		labels[label] = strings.ToValidUTF8(text, "\uFFFD") // a path may not be
	}
	*all = append(*all, prometheus.MustNewConstMetric(prometheus.NewDesc("alcove_"+name, help, nil, labels), prometheus.GaugeValue, value))
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func (u *Upkeep) sendMetrics(ctx context.Context, call *access.Call) error {
	var all readings
	read, registry := call.Monitoring().Read(ctx), prometheus.NewRegistry()
	if err := cmp.Or(u.readServer(read, &all), u.readTasks(read, &all), readLibrary(read, &all)); err != nil {
		return err
	}
	registry.MustRegister(all, u.requests.answered, u.requests.waited, u.requests.underWay,
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	call.Response.Header().Set("Cache-Control", "no-store")
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}).ServeHTTP(call.Response, call.Request)
	return nil
}

func (u *Upkeep) readServer(read db.Reader, all *readings) error {
	store, err := describeStore(read)
	all.add("build_info", "Always 1.", 1, prometheus.Labels{"version": u.Version})
	all.add("store_version", "The last upgrade step that the data store has had.", float64(store.Version), nil)
	all.add("store_bytes", "The size of the data store.", float64(store.StoreBytes), nil)
	all.add("store_disk_full", "1 while the data folder's disk is full.", oneIf(u.Store.Full()), nil)
	for _, d := range u.knownDisks() {
		all.add("disk_free_bytes", "The room on a disk that Alcove writes to.", float64(d.FreeBytes), prometheus.Labels{"path": d.Path})
		all.add("disk_size_bytes", "The size of that disk.", float64(d.TotalBytes), prometheus.Labels{"path": d.Path})
	}
	// The other lanes would tell of work on the Vault, or on a Personal Space.
	for _, lane := range []jobs.Lane{jobs.Lookups, jobs.Messages, jobs.Filing, jobs.Backups, jobs.Upkeep} {
		var count int
		err = cmp.Or(err, read.Query(`SELECT count(*) FROM river_job WHERE state IN ('available', 'running', 'retryable') AND queue = ?`, lane).Scan(&count))
		all.add("jobs_unfinished", "Jobs that are waiting, running or to be tried again.", float64(count), prometheus.Labels{"lane": string(lane)})
	}
	return err
}

func (u *Upkeep) readTasks(read db.Reader, all *readings) error {
	listed, err := u.Tasks.List(read, time.Now())
	for _, task := range listed {
		if run := task.LastRun; run != nil && run.FinishedAt != nil {
			of := prometheus.Labels{"task": task.Key}
			all.add("task_last_run_timestamp_seconds", "When a task's last run began.", float64(run.StartedAt.Unix()), of)
			all.add("task_last_run_duration_seconds", "How long it took.", run.FinishedAt.Sub(run.StartedAt).Seconds(), of)
			all.add("task_last_run_failed", "1 if it failed.", oneIf(run.Outcome == tasks.Failed), of)
		}
	}
	return err
}

func readLibrary(read db.Reader, all *readings) error {
	var reviews, problems, offline int
	err := read.Query(`
		SELECT (SELECT count(*) FROM review_queue), (SELECT count(*) FROM ingestion_log),
			(SELECT count(*) FROM library_folders WHERE offline_since IS NOT NULL AND removed_at IS NULL)`).Scan(&reviews, &problems, &offline)
	all.add("reviews_waiting", "Titles that need review.", float64(reviews), nil)
	all.add("problem_files", "Files that could not be read.", float64(problems), nil)
	all.add("folders_offline", "Library folders that cannot be reached.", float64(offline), nil)
	return cmp.Or(err, read.Query(`SELECT work_type, count(*) FROM listed_by_added GROUP BY 1`).Each(func(row db.Row) error {
		var kind string
		var count int
		err := row.Scan(&kind, &count)
		all.add("titles", "Titles on the shelves, as the key's profile sees them.", float64(count), prometheus.Labels{"type": kind})
		return err
	}))
}
