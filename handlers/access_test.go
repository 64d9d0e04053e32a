package handlers

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"schedlab/handlers/accounts"
	"schedlab/store"
)

// rule says who may use a route.
type rule int

const (
	anyone  rule = iota
	members      // whoever is signed in
	admins
	readers // whoever may see the item
	owners  // whoever owns the item
)

// access is what a route must allow. The kind is that of its {id}. The query and
// the body are whatever it needs to get as far as looking at the item.
type access struct {
	rule        rule
	kind        store.Kind
	query, body string
}

// accessTable lists every route.
func accessTable() map[string]access {
	table := map[string]access{}
	add := func(a access, routes ...string) {
		for _, route := range routes {
			table[route] = a
		}
	}
	add(access{rule: anyone},
		"GET /healthz", "GET /static/{version}/*", "GET /sign-in", "GET /sign-in/{secret}", "GET /shared/{secret}",
		"GET /oidc/start", "GET /oidc/callback", "POST /api/session", "GET /manual", "GET /manual/*",
		"GET /api/openapi.json", "GET /api/openapi.yaml", "GET /api/openapi-3.0.json", "GET /api/openapi-3.0.yaml")
	add(access{rule: members},
		"GET /", "GET /bin", "GET /import", "GET /account", "GET /testbeds/generate", "GET /applications/generate",
		"GET /api/account", "PATCH /api/account", "PUT /api/account/password", "DELETE /api/session",
		"GET /api/tokens", "POST /api/tokens", "GET /api/items", "DELETE /api/bin", "POST /api/files", "POST /api/generate",
		"GET /api/examples", "POST /api/examples/copy", "POST /api/examples/run", "GET /api/stock",
		"POST /api/source/check", "POST /api/source/params", "POST /api/source/format", "GET /api/source/symbols",
		"POST /api/experiments/preview", "POST /api/experiments/import")
	add(access{rule: admins}, "GET /people", "GET /api/people", "POST /api/people/{user}/invitation")
	add(access{rule: admins, body: `{"name": "renamed"}`}, "PATCH /api/people/{user}")
	add(access{rule: admins, body: `{"name": "invited"}`}, "POST /api/people")
	add(access{rule: owners}, "DELETE /api/tokens/{token}")

	for _, kind := range []store.Kind{store.Testbed, store.StorageTable, store.Application, store.Algorithm, store.Run, store.Experiment} {
		path := "/" + string(kind) + "s"
		add(access{rule: members}, "GET "+path, "GET "+path+"/new", "POST /api"+path)
		add(access{rule: readers, kind: kind}, "GET "+path+"/{id}")
		if kind.Editable() && kind != store.Algorithm {
			add(access{rule: members}, "POST /api"+path+"/rows", "POST /api"+path+"/search")
			add(access{rule: readers, kind: kind}, "GET /api"+path+"/{id}/sheets", "GET /api"+path+"/{id}/sheets/{sheet}/{page}")
			add(access{rule: owners, kind: kind, body: `{"name": "saved", "version": 1}`}, "PUT /api"+path+"/{id}")
		}
	}
	add(access{rule: readers, kind: store.Testbed}, "GET /api/items/{id}", "GET /api/items/{id}/download", "POST /api/items/{id}/copy")
	add(access{rule: owners, kind: store.Testbed, body: "{}"},
		"PATCH /api/items/{id}", "DELETE /api/bin/{id}", "GET /history/{id}", "GET /api/items/{id}/versions",
		"POST /api/items/{id}/versions/{number}/restore")
	add(access{rule: readers, kind: store.StorageTable}, "GET /storage-tables/{id}/groups", "GET /api/storage-tables/{id}/groups")
	add(access{rule: owners, kind: store.StorageTable, body: "{}"}, "PUT /api/storage-tables/{id}/groups")
	add(access{rule: readers, kind: store.Application}, "GET /api/applications/{id}/figures")
	add(access{rule: readers, kind: store.Algorithm}, "GET /api/algorithms/{ref}/params")
	add(access{rule: owners, kind: store.Algorithm, body: `{"name": "saved", "source": "x"}`}, "PUT /api/algorithms/{id}")

	add(access{rule: readers, kind: store.Run, query: "id=1&task=1"},
		"GET /api/runs/{id}", "GET /api/runs/{id}/gantt", "GET /api/runs/{id}/gantt/at", "GET /api/runs/{id}/gantt/task",
		"GET /api/runs/{id}/tiles", "GET /api/runs/{id}/tasks", "GET /api/runs/{id}/figures", "GET /api/runs/{id}/workload",
		"GET /api/runs/{id}/peers", "GET /api/runs/{id}/download", "GET /api/runs/{id}/tables/{number}")
	add(access{rule: readers, kind: store.Run}, "GET /runs/{id}/explain", "GET /api/runs/{id}/explain", "GET /runs/{id}/diff")
	add(access{rule: readers, kind: store.Run, query: "with={id}"}, "GET /api/runs/{id}/diff")
	add(access{rule: members}, "GET /challenge", "POST /api/challenges")
	add(access{rule: readers, kind: store.Experiment, query: "name=means"},
		"GET /api/experiments/{id}", "GET /api/experiments/{id}/analysis", "GET /api/experiments/{id}/view",
		"GET /api/experiments/{id}/runs", "GET /api/experiments/{id}/download", "GET /api/experiments/{id}/table")
	add(access{rule: owners, kind: store.Experiment, body: "{}"}, "POST /api/experiments/{id}/cancel", "POST /api/experiments/{id}/resume")
	return table
}

// oneOfEach stores an item of each kind, and returns their ids.
func oneOfEach(c *client) map[store.Kind]string {
	ids := map[store.Kind]string{
		store.Testbed:      uploaded(c, "grid", "resources: [{machines: [{speed: 5}]}]")[0].ID,
		store.StorageTable: uploaded(c, "nodes", "id,capacity,bandwidth,cpu\nn,1,1,1\n")[0].ID,
		store.Application:  uploaded(c, "tasks", "id,length\n1,5\n")[0].ID,
		store.Algorithm:    uploaded(c, "mine.go", blankAlgorithm)[0].ID,
		store.Experiment:   call[store.Item](c, "POST", "/api/experiments", ExperimentRequest{Text: smallExperiment(2)}).ID,
	}
	await(c, "/api/experiments/"+ids[store.Experiment])
	request := RunRequest{Testbed: ids[store.Testbed], Application: ids[store.Application], Algorithm: "random"}
	ids[store.Run] = call[store.Item](c, "POST", "/api/runs", request).ID
	return ids
}

// refused reports whether an answer turns the caller away, as opposed to
// answering or finding fault with what was asked.
func refused(a answer) bool {
	hidden := a.status == http.StatusNotFound && strings.Contains(string(a.body), "not yours to see")
	return hidden || a.status == http.StatusUnauthorized || a.status == http.StatusForbidden ||
		strings.HasPrefix(a.header.Get("Location"), "/sign-in?")
}

func TestEveryRouteAsOwnerStrangerAndVisitor(t *testing.T) {
	s := newSite(t)
	owner, stranger, visitor, linked := s.user("owner"), s.admin("stranger"), s.anonymous(), s.anonymous()
	private, shared := oneOfEach(owner), oneOfEach(owner)
	for _, id := range shared {
		item := call[store.Item](owner, "PATCH", "/api/items/"+id, store.Change{Shared: new(true), Link: new(true)})
		linked.keepCookies(linked.send("GET", "/shared/"+item.Link, nil))
	}
	call[accounts.NewToken](owner, "POST", "/api/tokens", accounts.Naming{Name: "spare"})
	token, other := call[[]store.Token](owner, "GET", "/api/tokens", nil)[0], s.user("other")

	table := accessTable()
	err := chi.Walk(s.router, func(method, pattern string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		a, known := table[method+" "+pattern]
		delete(table, method+" "+pattern)
		if !known {
			t.Errorf("%s %s is not in accessTable", method, pattern)
			return nil
		}
		aboutItem := a.rule == readers || a.rule == owners
		byLink := a.rule == readers && method == "GET" && strings.Contains(pattern, "{id}")
		for _, c := range []struct {
			who     string
			client  *client
			ids     map[store.Kind]string
			allowed bool
		}{
			{"a visitor", visitor, shared, a.rule == anyone},
			{"a visitor with its link", linked, shared, a.rule == anyone || byLink},
			{"a visitor with other links", linked, private, a.rule == anyone},
			{"an administrator who is a stranger", stranger, private, !aboutItem},
			{"a stranger with whom it is shared", stranger, shared, a.rule != owners},
			{"the owner", owner, private, a.rule != admins},
		} {
			sheet := map[bool]string{true: "tasks", false: "resources"}[a.kind == store.Application]
			path := strings.NewReplacer(
				"{id}", c.ids[a.kind], "{ref}", c.ids[a.kind], "{sheet}", sheet, "{page}", "0", "{number}", "1",
				"{user}", fmt.Sprint(other.ID), "{token}", fmt.Sprint(token.ID)).Replace(pattern + "?" + a.query)
			got := c.client.send(method, path, a.body)
			wrongSecret := strings.HasSuffix(pattern, "{secret}") && got.status == http.StatusNotFound
			if refused(got) == c.allowed && !wrongSecret || got.status >= http.StatusInternalServerError {
				t.Errorf("%s %s as %s: status %d: %.200s", method, pattern, c.who, got.status, got.body)
			}
		}
		return nil
	})
	if err != nil || len(table) > 0 {
		t.Errorf("%v; accessTable has routes that the server has not: %v", err, table)
	}
}

func TestARequestCannotNameAnothersItem(t *testing.T) {
	s := newSite(t)
	stranger := s.user("stranger")
	theirs, own := oneOfEach(s.user("owner")), oneOfEach(stranger)
	for _, c := range []struct {
		path, body string
		kind       store.Kind
	}{
		{"/api/testbeds", `{"name": "x", "from": "ID"}`, store.Testbed},
		{"/api/generate", `{"name": "x", "generate": {}, "application": "ID"}`, store.Application},
		{"/api/runs", `{"like": "ID"}`, store.Run},
		{"/api/runs", `{"like": "` + own[store.Run] + `", "testbed": "ID"}`, store.Testbed},
		{"/api/runs", `{"like": "` + own[store.Run] + `", "algorithm": "ID"}`, store.Algorithm},
		{"/api/challenges", `{"a": "ID"}`, store.Algorithm},
		{"/api/challenges", `{"a": "mct", "testbed": "ID"}`, store.Testbed},
		{"/api/experiments", `{"text": "", "like": "ID"}`, store.Experiment},
		{"/api/experiments", `{"text": "{testbed: grid, generate: {tasks: 1, length: 1}, algorithms: [random]}", "items": {"grid": "ID"}}`, store.Testbed},
	} {
		if a := stranger.send("POST", c.path, strings.Replace(c.body, "ID", theirs[c.kind], 1)); !strings.Contains(string(a.body), "not yours to see") {
			t.Errorf("%s %s: status %d: %s", c.path, c.body, a.status, a.body)
		}
	}
}
