package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"schedlab/store/postgres"
)

const (
	uploadPath = "/api/files?file=tasks.csv"
	blocked    = `SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)`
	// noHalves is true if no write has left only a part of itself.
	noHalves = `SELECT NOT EXISTS (SELECT id FROM items EXCEPT SELECT item FROM versions)
		AND NOT EXISTS (SELECT hash FROM contents EXCEPT SELECT content FROM versions EXCEPT SELECT content FROM kept)`
)

// tasks returns a table of n tasks, which differs for each n.
func tasks(n int) string {
	var table strings.Builder
	table.WriteString("length\n")
	for i := range n {
		fmt.Fprintf(&table, "%d.%d\n", n+i, i)
	}
	return table.String()
}

// midWrite begins an upload and holds it between two of its transaction's
// statements until release is called.
func (p *platform) midWrite() (outcome <-chan answer, release func()) {
	p.Helper()
	lock, answered := p.sql(`BEGIN; LOCK TABLE versions IN SHARE MODE`), make(chan answer, 1)
	go func() { answered <- p.send("POST", uploadPath, strings.NewReader(tasks(5000))) }()
	p.until(blocked)
	return answered, func() { p.check(lock.Close(p.Context())) }
}

func (p *platform) awaitHealth() {
	p.Helper()
	p.eventually("the server was well", func() bool { return p.send("GET", "/healthz", nil).status == http.StatusOK })
}

func TestCrashes(t *testing.T) {
	p := newPlatform(t, t.TempDir()).start()
	for _, crash := range []struct {
		name   string
		happen func()
	}{
		{"a second server on the folder", p.secondServer},
		{"PostgreSQL lost in mid-write", p.losePostgres},
		{"an upload that breaks off", p.breakOff},
		{"kill -9 while an upload arrives", p.killWhileReceiving},
		{"kill -9 while an upload is stored", p.killWhileStoring},
		{"a shutdown while an upload is stored", p.shutDownWhileStoring},
	} {
		t.Log(crash.name)
		p.create(uploadPath, tasks(len(crash.name)))
		acknowledged := p.everything()
		crash.happen()
		p.still(acknowledged)
		p.until(noHalves)
	}
}

func (p *platform) secondServer() {
	_, stderr := p.exits(1, "serve", "--addr", "127.0.0.1:0", "--data", p.data)
	p.contains(stderr, "another schedlab server is using "+p.data)
}

func (p *platform) losePostgres() {
	outcome, _ := p.midWrite()
	p.signalPostgres(syscall.SIGQUIT) // It writes nothing more, and must recover from its journal.
	p.answered(<-outcome, http.StatusServiceUnavailable, "the database does not answer")
	p.awaitHealth()
}

// breakOff sends whole rows and then leaves, which must not pass for a shorter table.
func (p *platform) breakOff() {
	p.answered(p.send("POST", uploadPath, io.MultiReader(strings.NewReader(tasks(100_000)), iotest.ErrReader(io.ErrClosedPipe))), 0)
}

func (p *platform) killWhileReceiving() {
	body, sender := io.Pipe()
	outcome := make(chan answer)
	go func() { outcome <- p.send("POST", uploadPath, body) }()
	_, err := io.WriteString(sender, tasks(1_000_000)) // more than the network's buffers hold
	p.check(err)
	p.signal(syscall.SIGKILL)
	p.check(sender.Close())
	p.answered(<-outcome, 0)
	p.start()
}

func (p *platform) killWhileStoring() {
	outcome, release := p.midWrite()
	p.signal(syscall.SIGKILL)
	release()
	p.answered(<-outcome, 0)
	p.start()
}

// shutDownWhileStoring lets the upload finish, and then deletes it.
func (p *platform) shutDownWhileStoring() {
	outcome, release := p.midWrite()
	p.check(p.server.Process.Signal(syscall.SIGTERM))
	p.eventually("the server took no more requests", func() bool { return p.send("GET", "/healthz", nil).status == 0 })
	release()
	var stored struct{ Items []struct{ ID string } }
	p.check(json.Unmarshal([]byte((<-outcome).body), &stored))
	p.check(p.server.Wait())
	if _, running := postgres.RunningURL(p.data); running || !strings.Contains(p.log(), "stopped cleanly") {
		p.Errorf("the shutdown was not clean:\n%s", p.log())
	}
	p.start()
	p.call("PATCH", "/api/items/"+stored.Items[0].ID, `{"binned": true}`)
	p.call("DELETE", "/api/bin", "")
}

func TestKilledDuringMigrations(t *testing.T) {
	p := newPlatform(t, t.TempDir())
	p.useDatabaseURL()

	// A table that another transaction is creating holds up the migration that makes it.
	for _, table := range []string{"contents", "measurements", "river_queue"} {
		rival := p.sql("BEGIN; CREATE TABLE " + table + " ()")
		p.launch()
		p.until(blocked)
		p.signal(syscall.SIGKILL)
		p.check(rival.Close(t.Context()))
		p.until(`SELECT NOT EXISTS (SELECT FROM pg_locks WHERE NOT granted)`)
	}
	p.start().populate()
}

// smallDisk mounts a file system of a size such as "100m", or skips the test.
func smallDisk(t *testing.T, size string) string {
	t.Helper()
	folder := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), "mount", "-t", "tmpfs", "-o", "size="+size, "tmpfs", folder).CombinedOutput(); err != nil {
		t.Skipf("a full disk is not tested, since that takes root on Linux: %v: %s", err, output)
	}
	t.Cleanup(func() {
		if err := syscall.Unmount(folder, 0); err != nil {
			t.Error(err)
		}
	})
	return folder
}

// fill leaves a disk with so many bytes free, until the function that it returns is called.
func (p *platform) fill(disk string, free int64) (empty func()) {
	p.Helper()
	var usage syscall.Statfs_t
	p.check(syscall.Statfs(disk, &usage))
	ballast := filepath.Join(disk, "ballast")
	p.check(os.WriteFile(ballast, make([]byte, int64(usage.Bavail*uint64(usage.Bsize))-free), 0o600))
	return func() { p.check(os.Remove(ballast)) }
}

func TestAFullTemporaryFolder(t *testing.T) {
	folder := smallDisk(t, "100k")
	p := newPlatform(t, t.TempDir())
	p.env = []string{"TMPDIR=" + folder, "PATH="} // With no Go on it, nothing is built there.
	p.answered(p.start().send("POST", uploadPath, strings.NewReader(tasks(12_000))), http.StatusServiceUnavailable, "temporary folder (no space left")
	p.create(uploadPath, tasks(3))
}

func TestAFullDisk(t *testing.T) {
	disk := smallDisk(t, "160m")
	p := newPlatform(t, disk)

	empty := p.fill(disk, 5_000_000)
	_, stderr := p.exits(1, "serve", "--addr", "127.0.0.1:0", "--data", p.data)
	p.contains(stderr, "the disk that holds "+p.data+" is full")
	empty()

	p.start().create(uploadPath, tasks(100_000))
	acknowledged := p.everything()

	t.Log("no room for a table to grow")
	empty = p.fill(disk, 100_000)
	p.answered(p.send("POST", uploadPath, strings.NewReader(tasks(100_001))), http.StatusServiceUnavailable, "disk is full")
	p.still(acknowledged)
	backup := filepath.Join(disk, "lab.zip")
	_, stderr = p.exits(1, "backup", backup, "--data", p.data)
	p.contains(stderr, "cannot write "+backup+": no space left")
	if left, _ := filepath.Glob(filepath.Join(disk, "*lab.zip*")); len(left) > 0 {
		t.Errorf("the backup left %v", left)
	}

	t.Log("no room for the journal, which stops PostgreSQL")
	conn := p.sql("SELECT")
	p.eventually("the journal needed a new segment", func() bool {
		_, err := conn.Exec(t.Context(), `SELECT pg_logical_emit_message(true, '', repeat('x', 4000000))`)
		return err != nil
	})
	p.eventually("the log gave the cause", func() bool { return strings.Contains(p.log(), "is full: free at least") })
	p.answered(p.send("POST", uploadPath, strings.NewReader(tasks(3))), http.StatusServiceUnavailable, "does not answer")

	empty()
	p.awaitHealth()
	p.still(acknowledged)
	p.until(noHalves)
	p.create(uploadPath, tasks(100_001))
	p.signal(syscall.SIGTERM)
}
