package main

import (
	"log/slog"
	"os"
)

// logFlags are the settings of the log, which goes to standard error.
type logFlags struct {
	LogFormat string     `env:"PITBOARD_LOG_FORMAT" default:"text" enum:"text,json" help:"Format of the log: text or json."`
	LogLevel  slog.Level `env:"PITBOARD_LOG_LEVEL" default:"info" help:"Least level to log: debug, info, warn or error."`
}

func (f logFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}
