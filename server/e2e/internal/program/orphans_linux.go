package program

import "syscall"

// dieWithParent leaves nothing running after a test binary that timed out or was killed.
func dieWithParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
