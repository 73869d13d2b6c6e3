package transport

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Why a client was dropped.
const (
	droppedSlow     = "slow"
	droppedSilent   = "silent"
	droppedProtocol = "protocol"
)

type metrics struct {
	dropped       *prometheus.CounterVec
	sockets       prometheus.Gauge
	subscriptions prometheus.Gauge
}

func newMetrics(registerer prometheus.Registerer) *metrics {
	with := promauto.With(registerer)
	m := &metrics{
		dropped: with.NewCounterVec(prometheus.CounterOpts{
			Name: "pitboard_dropped_clients_total",
			Help: "Sockets that the server ended, by reason.",
		}, []string{"reason"}),
		sockets: with.NewGauge(prometheus.GaugeOpts{
			Name: "pitboard_sockets",
			Help: "Open websockets and event streams.",
		}),
		subscriptions: with.NewGauge(prometheus.GaugeOpts{
			Name: "pitboard_subscribers",
			Help: "Open subscriptions.",
		}),
	}
	for _, reason := range []string{droppedSlow, droppedSilent, droppedProtocol} {
		m.dropped.WithLabelValues(reason)
	}
	return m
}
