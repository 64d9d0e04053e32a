package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"schedlab/store"
	"schedlab/store/postgres"
)

// The caps under which every platform of these tests runs.
const (
	patience  = 3 * time.Minute // for any one thing to happen, on a slow machine
	memoryCap = "ulimit -d 3000000"
)

// platform is `schedlab serve` as people run it: a process with a private PostgreSQL.
type platform struct {
	*desk
	data    string
	env     []string // of its processes, beside the test's own
	server  *exec.Cmd
	url     string
	token   string         // of whoever is calling
	cookies http.CookieJar // if set, they are a browser, and the token is not sent
}

// newPlatform returns one that has never been started, with its data in a folder.
func newPlatform(t *testing.T, folder string) *platform {
	t.Helper()
	t.Setenv("DATABASE_URL", "")
	p := &platform{desk: newDesk(t, nil), data: filepath.Join(folder, "lab")}
	t.Cleanup(func() {
		socket := p.socketFolder()
		p.signalPostgres(syscall.SIGQUIT)
		p.check(os.RemoveAll(socket)) // which a killed server leaves
	})
	return p
}

// socketFolder is that of the private PostgreSQL, or empty if it is not running.
func (p *platform) socketFolder() string {
	url, running := postgres.RunningURL(p.data)
	config, err := pgx.ParseConfig(url)
	if !running || err != nil {
		return ""
	}
	return config.Host
}

func (p *platform) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatalf("%v\nThe server's log:\n%s", err, p.log())
	}
}

func (p *platform) log() string {
	text, _ := os.ReadFile(filepath.Join(p.folder, "log")) // There is none before the first start.
	return string(text)
}

func (p *platform) eventually(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.check(errors.New("it never happened that " + what))
		}
	}
}

// spawn starts a long-running command that logs to a file, and kills it when the test ends.
func (p *platform) spawn(logName string, args ...string) *exec.Cmd {
	p.Helper()
	path, err := binary()
	p.check(err)
	log, err := os.Create(filepath.Join(p.folder, logName))
	p.check(err)
	defer log.Close()
	capped := []string{"-c", memoryCap + `; exec "$@"`, "sh", path}
	cmd := exec.CommandContext(p.Context(), "sh", slices.Concat(capped, args, []string{"--data", p.data, "--mode", "interpret"})...)
	cmd.Env, cmd.Stdout, cmd.Stderr = slices.Concat(os.Environ(), []string{"TZ=UTC"}, p.env), log, log
	p.check(cmd.Start())
	p.Cleanup(func() { end(cmd, syscall.SIGKILL) })
	return cmd
}

// end sends a process a signal, and returns its exit status.
func end(cmd *exec.Cmd, signal os.Signal) int {
	_ = cmd.Process.Signal(signal) // It may be dead already.
	_ = cmd.Wait()                 // The status says how it ended.
	return cmd.ProcessState.ExitCode()
}

// launch starts the server and does not wait for it.
func (p *platform) launch(flags ...string) {
	p.Helper()
	p.server = p.spawn("log", append([]string{"serve", "--addr", "127.0.0.1:0"}, flags...)...)
}

// useDatabaseURL gives the platform a PostgreSQL that its processes do not run themselves.
func (p *platform) useDatabaseURL() {
	p.Helper()
	database, err := postgres.StartDisposable(p.Context(), p.data)
	p.check(err)
	p.Cleanup(func() { p.check(database.Stop()) })
	p.Setenv("DATABASE_URL", database.URL())
}

// start starts the server, waits until it is ready, and calls as its administrator.
func (p *platform) start(flags ...string) *platform {
	p.Helper()
	p.launch(flags...)
	p.eventually("the server was ready", func() bool {
		p.url = regexp.MustCompile(`http://[\d.:]+`).FindString(p.log())
		return p.url != ""
	})
	if p.token == "" && p.cookies == nil {
		p.become("admin")
	}
	return p
}

// become gives a user an API token, and calls with it from now on.
func (p *platform) become(name string) {
	p.Helper()
	url, _ := postgres.RunningURL(p.data)
	db, err := store.Open(p.Context(), url)
	p.check(err)
	defer db.Close()
	user, err := db.UserNamed(p.Context(), name)
	p.check(err)
	p.token, err = db.IssueToken(p.Context(), user.ID, store.APIToken, "test")
	p.check(err)
}

// signal sends the server a signal, and returns its exit status.
func (p *platform) signal(signal os.Signal) int { return end(p.server, signal) }

// signalPostgres ends the private server, if it is running.
func (p *platform) signalPostgres(signal syscall.Signal) {
	p.Helper()
	var pid int
	text, err := os.ReadFile(filepath.Join(p.data, "postgres", "postmaster.pid"))
	if _, running := postgres.RunningURL(p.data); err != nil || !running {
		return
	}
	_, err = fmt.Sscan(string(text), &pid)
	p.check(err)
	p.check(syscall.Kill(pid, signal))
	p.eventually("PostgreSQL ended", func() bool {
		now, _ := os.ReadFile(filepath.Join(p.data, "postgres", "postmaster.pid")) // It goes, or a new server rewrites it.
		return !strings.HasPrefix(string(now), fmt.Sprintln(pid))
	})
}

// sql runs statements on a connection of their own, which it leaves open.
func (p *platform) sql(statements string) *pgx.Conn {
	p.Helper()
	url, _ := postgres.RunningURL(p.data)
	conn, err := pgx.Connect(p.Context(), url)
	p.check(err)
	p.Cleanup(func() { _ = conn.PgConn().Conn().Close() }) // The server may be gone.
	_, err = conn.Exec(p.Context(), statements)
	p.check(err)
	return conn
}

// until waits for a query to be true, also while the database is away.
func (p *platform) until(query string) {
	p.Helper()
	url, _ := postgres.RunningURL(p.data)
	pool, err := pgxpool.New(p.Context(), url)
	p.check(err)
	defer pool.Close()
	p.eventually(query, func() (holds bool) {
		if err := pool.QueryRow(p.Context(), query).Scan(&holds); store.Outage(err) == "" {
			p.check(err)
		}
		return holds
	})
}
