package transport

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Why a client was dropped.
const (
	droppedSlow     = "slow"
	droppedSilent   = "silent"
	droppedProtocol = "protocol"
)

// metrics take their labels from the schema and from constants, never from a client's text.
type metrics struct {
	duration      *prometheus.HistogramVec
	errors        *prometheus.CounterVec
	dropped       *prometheus.CounterVec
	cacheHits     prometheus.Counter
	sockets       prometheus.Gauge
	subscriptions prometheus.Gauge
	liveQueries   prometheus.Gauge
}

func newMetrics(registerer prometheus.Registerer) *metrics {
	with := promauto.With(registerer)
	m := &metrics{
		duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "pitboard_graphql_duration_seconds",
			Help:    "Time to execute a query, a mutation or one run of a board subscription, by root field.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, 1, 5},
		}, []string{"operation", "field"}),
		errors: with.NewCounterVec(prometheus.CounterOpts{
			Name: "pitboard_graphql_errors_total",
			Help: "Results with errors, by the code of the first.",
		}, []string{"code"}),
		dropped: with.NewCounterVec(prometheus.CounterOpts{
			Name: "pitboard_dropped_clients_total",
			Help: "Sockets that the server ended, by reason.",
		}, []string{"reason"}),
		cacheHits: with.NewCounter(prometheus.CounterOpts{
			Name: "pitboard_graphql_cache_hits_total",
			Help: "Board queries answered by another request's execution.",
		}),
		sockets: with.NewGauge(prometheus.GaugeOpts{
			Name: "pitboard_sockets",
			Help: "Open websockets and event streams.",
		}),
		subscriptions: with.NewGauge(prometheus.GaugeOpts{
			Name: "pitboard_subscribers",
			Help: "Open subscriptions.",
		}),
		liveQueries: with.NewGauge(prometheus.GaugeOpts{
			Name: "pitboard_live_selections",
			Help: "Distinct board subscriptions, each executed once for all its subscribers.",
		}),
	}
	for _, reason := range []string{droppedSlow, droppedSilent, droppedProtocol} {
		m.dropped.WithLabelValues(reason)
	}
	return m
}

func (m *metrics) observe(op *operation, start time.Time) {
	m.duration.WithLabelValues(string(op.definition.Operation), op.root).Observe(time.Since(start).Seconds())
}

func (m *metrics) countErrors(list gqlerror.List) {
	if len(list) > 0 {
		m.errors.WithLabelValues(codeOf(list[0])).Inc()
	}
}
