//go:build !linux

package program

import "syscall"

// dieWithParent is possible only on Linux. Elsewhere, a test's cleanup has to do.
func dieWithParent() *syscall.SysProcAttr { return nil }
