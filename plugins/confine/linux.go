//go:build linux

package confine

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	seccomp "github.com/elastic/go-seccomp-bpf"
	"github.com/elastic/go-seccomp-bpf/arch"
	"github.com/landlock-lsm/go-landlock/landlock"
	landlockcalls "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const maxFileSize = 256 << 20

// The system calls that the Go runtime needs, that a new program needs on top of
// those, and that the compiler and linker need on top again.
var (
	computing = []string{
		"read", "write", "close", "exit", "exit_group", "restart_syscall", "getpid", "getppid", "gettid", "getrandom",
		"mmap", "munmap", "mprotect", "madvise", "brk", "futex", "sched_yield", "sched_getaffinity", "nanosleep",
		"clock_nanosleep", "clock_gettime", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack",
		"epoll_create1", "epoll_ctl", "epoll_pwait", "eventfd2", "set_robust_list", "rseq",
	}
	starting  = []string{"execve", "arch_prctl"}
	compiling = []string{
		"openat", "fstat", "newfstatat", "fstatat", "lseek", "pread64", "pwrite64", "ftruncate", "fallocate", "msync",
		"unlinkat", "getcwd",
	}
)

// Available returns nil if the kernel can confine a process, or else why not.
func Available() error {
	if runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return errors.New("confinement needs an amd64 or arm64 processor")
	}
	if !seccomp.Supported() {
		return errors.New("the kernel has no seccomp")
	}
	if _, err := landlockcalls.LandlockGetABIVersion(); err != nil {
		return fmt.Errorf("the kernel has no Landlock, which needs Linux 5.13 or later and must be enabled (%w)", err)
	}
	return nil
}

// self is this program even after its file has been replaced.
func self() string { return "/proc/self/exe" }

// tie makes a process end with this one, and cancelling it end its own children too.
func tie(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// Pipe is os.Pipe with ends that block. The kernel then wakes a reader directly,
// where Go's poller would take several threads to do so.
func Pipe() (r, w *os.File, err error) {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return nil, nil, os.NewSyscallError("pipe2", err)
	}
	return os.NewFile(uintptr(ends[0]), "pipe"), os.NewFile(uintptr(ends[1]), "pipe"), nil
}

// Widen makes a pipe hold more, so that large values cross it in fewer steps.
func Widen(pipe *os.File) {
	_, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, 1<<20) // it is only for speed
}

func restrict(policy Policy) error {
	required := Available() == nil
	err := errors.Join(
		unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(syscall.SIGKILL), 0, 0, 0), // each thread has its own
		lower(unix.RLIMIT_DATA, uint64(policy.Memory)), lower(unix.RLIMIT_FSIZE, maxFileSize), lower(unix.RLIMIT_CORE, 0),
		restrictFiles(policy), restrictCalls(policy),
	)
	if !required {
		return nil // it has done what this kernel can
	}
	return err
}

func lower(resource int, to uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	to = min(to, limit.Cur)
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: to, Max: to})
}

func restrictFiles(policy Policy) error {
	rules := []landlock.Rule{landlock.RODirs(policy.Read...), landlock.RWDirs(policy.Write...)}
	if len(policy.Run) > 0 {
		rules = append(rules, landlock.ROFiles(policy.Run[0]))
	}
	return landlock.V5.BestEffort().RestrictPaths(rules...)
}

func restrictCalls(policy Policy) error {
	machine, err := arch.GetInfo("")
	if err != nil {
		return err
	}
	names := slices.Clone(computing)
	if len(policy.Run) > 0 {
		names = append(names, starting...)
	}
	if len(policy.Write) > 0 {
		names = append(names, compiling...)
	}
	allowed := seccomp.SyscallGroup{
		Action: seccomp.ActionAllow,
		Names: slices.DeleteFunc(names, func(name string) bool {
			_, exists := machine.SyscallNames[name]
			return !exists
		}),
		NamesWithCondtions: []seccomp.NameWithConditions{
			only("clone", 0, seccomp.BitsSet, unix.CLONE_THREAD),
			only("tgkill", 0, seccomp.Equal, os.Getpid()),
			only("fcntl", 1, seccomp.LessOrEqual, unix.F_SETFL),
		},
	}
	// The C library starts threads with clone only if clone3 seems not to exist.
	absent := seccomp.SyscallGroup{Action: seccomp.ActionErrno | seccomp.Action(unix.ENOSYS), Names: []string{"clone3"}}
	return seccomp.LoadFilter(seccomp.Filter{
		NoNewPrivs: true,
		Flag:       seccomp.FilterFlagTSync,
		Policy:     seccomp.Policy{DefaultAction: seccomp.ActionErrno, Syscalls: []seccomp.SyscallGroup{absent, allowed}},
	})
}

// only allows a call with one of its arguments restricted.
func only(call string, argument uint32, is seccomp.Operation, value int) seccomp.NameWithConditions {
	condition := seccomp.Condition{Argument: argument, Operation: is, Value: uint64(value)}
	return seccomp.NameWithConditions{Name: call, Conditions: seccomp.ArgumentConditions{condition}}
}
