package handlers

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"schedlab/handlers/accounts"
	"schedlab/handlers/browsertest"
	"schedlab/jobs"
	"schedlab/plugins"
	"schedlab/store"
	"schedlab/store/storetest"
	"schedlab/turns"
)

func TestMain(m *testing.M) {
	plugins.Main()
	storetest.Main(m)
}

// site is a running server with a database of its own.
type site struct {
	*Server
	t   testing.TB
	url string
}

func newSite(t testing.TB) *site {
	t.Helper()
	db, runner := storetest.Open(t), plugins.NewRunner(plugins.Options{Mode: plugins.Interpret, IsolateStock: true})
	t.Cleanup(runner.Close)
	memory := turns.NewMemory(16e9)
	queue, err := jobs.New(db, runner, memory, 2)
	if err != nil {
		t.Fatal(err)
	}
	stop, err := queue.Start(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	server := New(Config{Store: db, Runner: runner, Jobs: queue, Memory: memory})
	listener := httptest.NewServer(server)
	t.Cleanup(listener.Close)
	return &site{server, t, listener.URL}
}

// client calls a site's API as one user, or as nobody.
type client struct {
	store.Viewer
	site   *site
	header http.Header
}

func (s *site) anonymous() *client { return &client{site: s, header: http.Header{}} }

// user adds an account and returns a client that has its API token.
func (s *site) user(name string) *client {
	s.t.Helper()
	c := s.anonymous()
	c.Viewer = storetest.Viewer(s.t, s.Store, name)
	token, err := s.Store.IssueToken(s.t.Context(), c.ID, store.APIToken, "test")
	if err != nil {
		s.t.Fatal(err)
	}
	c.header.Set("Authorization", "Bearer "+token)
	return c
}

// browser opens the home page in Chromium, signed in as the client's user.
func (c *client) browser(t testing.TB) *browsertest.Browser {
	t.Helper()
	path, err := accounts.SignInPath(t.Context(), c.site.Store, &c.User)
	if err != nil {
		t.Fatal(err)
	}
	b := browsertest.Open(t, c.site.url)
	b.Go(path)
	return b
}

// answer is a response that has been read.
type answer struct {
	status int
	header http.Header
	body   []byte
}

// send makes a request and follows no redirect. A body of bytes or text is sent
// as it is, and any other as JSON.
func (c *client) send(method, path string, body any) answer {
	t := c.site.t
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, c.site.url+path, bytes.NewReader(encodeBody(t, body)))
	if err != nil {
		t.Fatal(err)
	}
	r.Header = c.header.Clone()
	r.Header.Set("Content-Type", "application/json")
	r.Host = c.header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return answer{response.StatusCode, response.Header, data}
}

func encodeBody(t testing.TB, body any) []byte {
	t.Helper()
	switch body := body.(type) {
	case nil:
		return nil
	case []byte:
		return body
	case string:
		return []byte(body)
	}
	data, err := json.Marshal(body)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// call makes a request that must succeed, and returns its JSON.
func call[T any](c *client, method, path string, body any) T {
	c.site.t.Helper()
	return expect[T](c, http.StatusOK, method, path, body)
}

// expect makes a request that must end with a status, and returns its JSON.
func expect[T any](c *client, status int, method, path string, body any) (value T) {
	t := c.site.t
	t.Helper()
	a := c.send(method, path, body)
	if a.status != status {
		t.Fatalf("%s %s: status %d, want %d: %s", method, path, a.status, status, a.body)
	}
	if status == http.StatusNoContent {
		return value
	}
	if err := json.Unmarshal(a.body, &value); err != nil {
		t.Fatalf("%s %s: %v: %s", method, path, err, a.body)
	}
	return value
}
