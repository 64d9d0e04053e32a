// Package storetest gives each test a real database of its own.
package storetest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"schedlab/store"
	"schedlab/store/postgres"
)

// The one server of this process, started by the first test that needs it.
var (
	dir    string
	server *postgres.Server
	start  = sync.OnceValue(startServer)
)

// Main runs the tests and then removes their databases. Call it from TestMain.
func Main(m *testing.M) {
	status := m.Run()
	if server != nil {
		if err := errors.Join(server.Stop(), os.RemoveAll(dir)); err != nil {
			fmt.Fprintln(os.Stderr, err)
			status = 1
		}
	}
	os.Exit(status)
}

// Open returns an empty store.
func Open(t testing.TB) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// URL returns the connection string of a new, migrated database.
func URL(t testing.TB) string {
	t.Helper()
	if err := start(); err != nil {
		t.Fatal(err)
	}
	conn, err := pgx.Connect(t.Context(), server.URL())
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	name := "test_" + strings.ToLower(rand.Text())
	if _, err := conn.Exec(t.Context(), "CREATE DATABASE "+name); err != nil {
		t.Fatal(err)
	}
	return databaseURL(name)
}

// Viewer adds a user and returns them as a viewer.
func Viewer(t testing.TB, s *store.Store, name string) store.Viewer {
	t.Helper()
	user, err := s.CreateUser(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return store.Viewer{User: *user}
}

// AddItems quickly gives a user many applications, past any quota. They all hold
// some content that is in the store already.
func AddItems(t testing.TB, s *store.Store, v store.Viewer, count int) {
	t.Helper()
	_, err := s.Pool().Exec(t.Context(), fmt.Sprintf(`
		UPDATE users SET quota_items = quota_items + %[3]d;
		WITH added AS (INSERT INTO items (id, owner, kind, name) SELECT n, %[1]d, '%[2]s', 'item ' || n FROM generate_series(1, %[3]d) n RETURNING id)
		INSERT INTO versions SELECT id, 1, (SELECT min(hash) FROM contents), '' FROM added;
		ANALYZE`, v.ID, store.Application, count))
	if err != nil {
		t.Fatal(err)
	}
}

// startServer migrates template1, of which every new database is a copy.
func startServer() (err error) {
	ctx := context.Background()
	if dir, err = os.MkdirTemp("", "schedlab-test-"); err != nil {
		return err
	}
	if server, err = postgres.StartDisposable(ctx, dir); err != nil {
		return err
	}
	template, err := store.Open(ctx, databaseURL("template1"))
	if err != nil {
		return err
	}
	template.Close()
	return nil
}

func databaseURL(name string) string {
	return strings.Replace(server.URL(), "/postgres?", "/"+name+"?", 1)
}
