package handlers

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"schedlab/handlers/accounts"
	"schedlab/handlers/route"
	"schedlab/store"
)

func TestEveryWayOfStoringKeepsToTheQuotas(t *testing.T) {
	s := newSite(t)
	head, c := s.admin("head"), s.user("member")
	ids := oneOfEach(c)
	experiment := "/api/experiments/" + ids[store.Experiment]
	bundle := c.send("GET", experiment+"/download?format=bundle", nil).body
	before := call[store.Member](c, "GET", "/api/account", nil).Usage

	type request struct {
		method, path string
		body         any
	}
	adding := []request{
		{"POST", "/api/files?file=tasks.csv", "length\n1\n"},
		{"POST", "/api/generate", `{"name": "x", "generate": {"tasks": 1, "length": 1}}`},
		{"POST", "/api/algorithms", map[string]string{"name": "x", "source": "package x"}},
		{"POST", "/api/testbeds", map[string]string{"name": "x", "from": ids[store.Testbed]}},
		{"POST", "/api/items/" + ids[store.Testbed] + "/copy", nil},
		{"POST", "/api/examples/copy", map[string]string{"id": firstExample}},
		{"POST", "/api/runs", RunRequest{Like: ids[store.Run]}},
		{"POST", "/api/experiments", ExperimentRequest{Text: smallExperiment(1)}},
		{"POST", "/api/experiments/import", bundle},
	}
	growing := request{"PUT", "/api/algorithms/" + ids[store.Algorithm], `{"name": "x", "version": 1, "source": "package x"}`}
	for _, quota := range []struct {
		change   store.UserChange
		requests []request
	}{
		{store.UserChange{QuotaItems: &before.Items}, adding},
		{store.UserChange{QuotaItems: &before.QuotaItems, QuotaBytes: &before.Bytes}, append(adding, growing)},
	} {
		call[store.User](head, "PATCH", fmt.Sprint("/api/people/", c.ID), quota.change)
		for _, r := range quota.requests {
			if f := expect[route.Failure](c, http.StatusRequestEntityTooLarge, r.method, r.path, r.body); !strings.Contains(f.Message, "your quota of") {
				t.Errorf("%s: %s", r.path, f.Message)
			}
		}
	}
	if after := call[store.Member](c, "GET", "/api/account", nil); after.Items != before.Items || after.Bytes != before.Bytes {
		t.Errorf("the usage was %+v, and is %+v", before, after.Usage)
	}

	t.Log("deleting makes room")
	call[store.Item](c, "PATCH", "/api/items/"+ids[store.Experiment], store.Change{Binned: new(true)})
	expect[struct{}](c, http.StatusNoContent, "DELETE", "/api/bin", nil)
	call[store.Item](c, growing.method, growing.path, growing.body)
}

func TestTokensAreLimited(t *testing.T) {
	c := newSite(t).user("member") // who has one
	for range store.MaxAPITokens - 1 {
		call[accounts.NewToken](c, "POST", "/api/tokens", accounts.Naming{Name: "spare"})
	}
	expect[route.Failure](c, http.StatusRequestEntityTooLarge, "POST", "/api/tokens", accounts.Naming{Name: "one more"})
}
