package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// A process is a server that the bench has started.
type process struct {
	cmd *exec.Cmd
	url string
}

// start runs a server, whose first line of output ends with its URL.
func start(ctx context.Context, program string, args ...string) (*process, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = os.Stderr
	// The user's own settings must not reach a server under test.
	for _, variable := range os.Environ() {
		if !strings.HasPrefix(variable, "PITBOARD_") {
			cmd.Env = append(cmd.Env, variable)
		}
	}
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("%s %s did not start: %w", program, args[0], errors.Join(err, cmd.Wait()))
	}
	return &process{cmd: cmd, url: strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])}, nil
}

// startSelf runs one of the bench's hidden commands.
func startSelf(ctx context.Context, args ...string) (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return start(ctx, self, args...)
}

func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It may have ended already.
	_ = p.cmd.Wait()
}

func (p *process) pid() int { return p.cmd.Process.Pid }

// resident returns the bytes of memory that the process holds.
func (p *process) resident() (int, error) {
	proc, err := procfs.NewProc(p.pid())
	if err != nil {
		return 0, err
	}
	stat, err := proc.Stat()
	return stat.ResidentMemory(), err
}

// cpuTimes returns the processor time that each process has used, with that of its children.
func cpuTimes(pids []int) ([]time.Duration, error) {
	const tick = 10 * time.Millisecond
	all, err := procfs.AllProcs()
	used := make([]time.Duration, len(pids))
	for _, proc := range all {
		stat, err := proc.Stat()
		if err != nil {
			continue // It has ended.
		}
		for i, pid := range pids {
			if stat.PID == pid || stat.PPID == pid {
				used[i] += tick * time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime)
			}
		}
	}
	return used, err
}

// peakResident returns the most bytes of memory that the process has held.
func (p *process) peakResident() (int, error) {
	proc, err := procfs.NewProc(p.pid())
	if err != nil {
		return 0, err
	}
	status, err := proc.NewStatus()
	return int(status.VmHWM), err
}
