package handlers

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"schedlab/examples"
	"schedlab/result"
	"schedlab/store"
	"schedlab/web"
)

func TestThePapersPicturesAreOneClickAway(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	open := func(example string) string {
		id := call[store.Item](c, "POST", "/api/examples/run", fmt.Sprintf(`{"id": %q}`, example)).ID
		b.Go("/runs/" + id)
		return id
	}
	for example, shown := range map[string]string{
		"hcm-sndm/table-8":    "[data-figure=storage] canvas",
		"priority/test-2":     "[data-figure=rejections] canvas",
		"pack-r/a-packing":    "[data-metric=net_efficiency]",
		"discovery/figure-4a": "[data-figure=peers] canvas",
	} {
		open(example)
		b.Wait("gantt-chart canvas")
		b.Until("(scrollTo(0, document.body.scrollHeight), true)")
		b.Wait(shown)
		b.Screenshot(strings.ReplaceAll(example, "/", "-"))
	}
	id := open("discovery/figure-4b")
	b.Wait("[data-metric=success_rate]")
	b.Fill("#peers input", "500")
	b.Click("#peers button")
	b.WaitText("figure-gallery.peers", "request 500: R0 → ")
	b.Wait("[data-figure=peers] canvas")
	b.Screenshot("discovery-figure-4b")
	expect[struct{}](c, http.StatusNotFound, "GET", "/api/runs/"+id+"/peers?request=none", nil)
}

func TestGroupsAreSavedWithTheirTable(t *testing.T) {
	site := newSite(t)
	c := site.user("owner")
	example, err := examples.Find("hcm-sndm/table-8")
	if err != nil {
		t.Fatal(err)
	}
	s, err := example.Scenario()
	if err != nil {
		t.Fatal(err)
	}
	id := keep(c, store.StorageTable, "Table 4", &s.Testbed)
	keep(c, store.Application, "Table 8", &s.Application)
	page := web.KindPath(store.StorageTable) + "/" + id + "/groups"
	b := c.browser(t)
	b.Go(strings.TrimSuffix(page, "/groups"))
	b.Click("a#groups")
	b.WaitText("#groups tbody", "2, 19, 28, 31")
	b.Fill(`[name="params.min-nodes"]`, "3")
	b.Fill(`[name="params.max-nodes"]`, "5")
	b.Click("#clustering [type=submit]")
	b.WaitText("#groups", "2.1-2.2/1")
	b.Screenshot("storage-groups")
	b.Click("#simulate")
	b.Until(`document.querySelector('[name="params.min-nodes"]')?.value === "3"`)

	expect[struct{}](c, http.StatusUnprocessableEntity, "PUT", "/api"+page, `{"params": {"factors": "colour"}}`)
	expect[struct{}](site.user("stranger"), http.StatusNotFound, "PUT", "/api"+page, `{}`)

	s.Testbed.Resources = s.Testbed.Resources[:2]
	content, err := store.Encode(&s.Testbed)
	if err == nil {
		_, err = site.Store.Save(t.Context(), c.Viewer, id, 1, store.Draft{Kind: store.StorageTable, Name: "Two nodes", Content: content})
	}
	if err != nil {
		t.Fatal(err)
	}
	got := call[GroupsAnswer](c, "GET", "/api"+page, nil)
	want := []result.Group{{Name: "1.1", Nodes: []string{"1"}}, {Name: "3.2", Nodes: []string{"2"}}}
	if fmt.Sprint(got.Groups) != fmt.Sprint(want) || len(got.Warnings) != 1 {
		t.Errorf("after the table shrank: %+v", got.Grouping)
	}
}
