// Bench measures Pitboard beside its baselines, over real sockets on loopback.
// It starts every server that it needs, checks each reply, and prints ratios.
// It reads /proc, and so needs Linux. docs/performance.md has the method.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/alecthomas/kong"
)

// connections is the number of requests kept under way when a case runs as fast as it can.
const connections = 32

type commands struct {
	Speed speedCommand `cmd:"" default:"withargs" help:"Measure each case beside its baseline."`
	Scale scaleCommand `cmd:"" help:"Measure a large league beside a small one."`

	// The bench starts itself again for these, so that each is a process of its own.
	Node       nodeCommand       `cmd:"" hidden:""`
	Bare       bareCommand       `cmd:"" hidden:""`
	Broadcast  broadcastCommand  `cmd:"" hidden:""`
	Centrifuge centrifugeCommand `cmd:"" hidden:""`
}

// settings are the flags that both kinds of run take.
type settings struct {
	Players int           `default:"100000" help:"Players on the board."`
	Rounds  int           `default:"3" help:"Turns that a case and its baseline each take. The median ratio is reported."`
	Time    time.Duration `default:"4s" help:"Length of one turn."`
	Binary  string        `default:"../../bin/pitboard" type:"existingfile" help:"The pitboard to measure."`
	Profile string        `placeholder:"DIR" type:"existingdir" help:"Write a CPU profile of the node for each case. The node is then one built into the bench."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	command := kong.Parse(new(commands),
		kong.Description("Measure Pitboard's speed and scale."),
		kong.Vars{"speedCases": speedCases, "scaleCases": scaleCases},
		kong.BindTo(ctx, (*context.Context)(nil)))
	err := command.Run()
	stop()
	command.FatalIfErrorf(err)
}
