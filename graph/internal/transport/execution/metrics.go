package execution

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// metrics take their labels from the schema and from constants, never from a client's text.
type metrics struct {
	duration *prometheus.HistogramVec
	errors   *prometheus.CounterVec
}

func newMetrics(registerer prometheus.Registerer) *metrics {
	with := promauto.With(registerer)
	return &metrics{
		duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "pitboard_graphql_duration_seconds",
			Help:    "Time to execute a query, a mutation or one run of a board subscription, by root field.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .25, 1, 5},
		}, []string{"operation", "field"}),
		errors: with.NewCounterVec(prometheus.CounterOpts{
			Name: "pitboard_graphql_errors_total",
			Help: "Results with errors, by the code of the first.",
		}, []string{"code"}),
	}
}

func (m *metrics) observe(op *document.Operation, start time.Time) {
	m.duration.WithLabelValues(string(op.Kind()), op.Root()).Observe(time.Since(start).Seconds())
}

func (m *metrics) countErrors(list gqlerror.List) {
	if len(list) > 0 {
		m.errors.WithLabelValues(string(codeOf(list[0]))).Inc()
	}
}
