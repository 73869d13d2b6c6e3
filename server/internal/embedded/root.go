package embedded

import (
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
)

// startOnCluster runs one of PostgreSQL's programs on the cluster in data.
//
// They refuse to run as root, so root lends the folder to an unprivileged user. That user
// cannot reach it by its path, which leads through folders that only root may enter, so on
// Linux it is handed over as an open descriptor.
func startOnCluster(h *home, data, stopSignal string, args []string) (*process, error) {
	c := command{stopSignal: stopSignal}
	if os.Geteuid() == 0 {
		if runtime.GOOS != "linux" {
			return nil, errors.New("it does not run as root on this system: run as another user, or set DATABASE_URL")
		}
		var err error
		if c.user, err = lend(data); err != nil {
			return nil, err
		}
		if c.folder, err = os.Open(data); err != nil {
			return nil, err
		}
		defer c.folder.Close()
		data = "/proc/self/fd/4"
	}
	c.args = append([]string{args[0], "-D", data}, args[1:]...)
	return h.start(c)
}

// lend gives a folder and all in it to the user postgres, or failing that to nobody.
// It does so at every start, since a folder that root has copied or restored is root's.
func lend(dir string) (*syscall.Credential, error) {
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return nil, errors.New("it does not run as root, and there is no user postgres or nobody to run it as")
		}
	}
	uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
	gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
	if err := errors.Join(uidErr, gidErr); err != nil {
		return nil, err
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)},
		filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			return os.Lchown(path, int(uid), int(gid))
		})
}
