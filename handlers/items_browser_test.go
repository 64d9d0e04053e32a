package handlers

import (
	"fmt"
	"strings"
	"testing"

	"schedlab/handlers/browsertest"
	"schedlab/scenario"
	"schedlab/store"
	"schedlab/web"
)

func TestListsSearchPageAndBin(t *testing.T) {
	c := newSite(t).user("owner")
	for i := range 30 {
		uploaded(c, fmt.Sprint("grid-", i), "resources: [{machines: [{speed: 5}]}]")
	}
	b := c.browser(t)
	b.Go("/testbeds")
	b.Screenshot("list")
	b.Click("[rel=next]")
	b.WaitText(".card-footer", "26–30 of 30")
	b.Click("[name=q]")
	b.Type("GRID-17\r")
	b.Until(`document.querySelectorAll(".items tr").length === 1`)
	b.Click(`[aria-label="Copy grid-17"]`)
	b.Until(`document.title.startsWith("grid-17 (copy)")`)
	b.Click("#item-menu summary")
	b.Click("#delete")
	b.WaitText(".card-footer", "of 30")

	b.Go("/bin")
	b.WaitText(".items", "grid-17 (copy)")
	b.Screenshot("bin")
	b.Click(`[data-body='{"binned":false}']`)
	b.WaitText(".empty", "The bin is empty")
	if listing := call[store.Listing](c, "GET", "/api/items", nil); listing.Total != 31 {
		t.Errorf("%d items after restoring, want 31", listing.Total)
	}
}

func TestSharingByALink(t *testing.T) {
	s := newSite(t)
	owner := s.user("owner")
	ids := oneOfEach(owner)
	b := owner.browser(t)
	b.Go("/applications/" + ids[store.Application])
	b.Click("#item-menu summary")
	b.Click("[data-open=share]")
	b.Click("#share [name=link]")
	b.Wait("#share-link")
	b.Screenshot("share")
	link := strings.TrimPrefix(browsertest.Eval[string](b, `document.querySelector("#share-link").value`), s.url)

	visitor := browsertest.Open(t, s.url)
	for kind, shown := range map[store.Kind]string{store.Algorithm: ".cm-line", store.Run: "gantt-chart[ready]", store.Experiment: "figure"} {
		visitor.Go("/shared/" + call[store.Item](owner, "PATCH", "/api/items/"+ids[kind], store.Change{Link: new(true)}).Link)
		visitor.Wait(shown)
		visitor.Screenshot("shared-" + string(kind))
	}
	visitor.Go(link)
	visitor.WaitText(cell(1, "length"), "5")

	b.Click("#share [name=link]")
	b.Until(`document.querySelector("#share-link").hidden`)
	for _, path := range []string{link, "/applications/" + ids[store.Application]} {
		visitor.Go(path)
		visitor.WaitText("main", "Not Found")
	}
}

func TestADraftSurvivesAnEndedSignIn(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/storage-tables/new")
	b.Click(cell(1, "name"))
	b.Paste("id\tcapacity (GB)\tbandwidth\tcpu\nn1\t500\t1e8\t2000\n")
	b.WaitText(cell(1, "capacity"), "500 GB")
	if err := c.site.Store.SetPassword(t.Context(), c.ID, goodPassword); err != nil {
		t.Fatal(err)
	}
	b.Click("#save")
	b.WaitText(".problems", "Your sign-in has ended")

	b.Go("/storage-tables/new")
	b.Fill("#sign-in [name=name]", "owner")
	b.Fill("[name=password]", goodPassword)
	b.Click("#sign-in [type=submit]")
	b.WaitText(cell(1, "capacity"), "500 GB")
	b.Click("#save")
	b.WaitText("#editor-state", "1 node, 500 GB")
	b.Screenshot("storage-table")
}

func TestEditingWhatAColleagueGoesOnSaving(t *testing.T) {
	s := newSite(t)
	owner, colleague := s.user("owner"), s.user("colleague")
	item := uploaded(owner, "tasks", "length\n5\n")[0]
	call[store.Item](owner, "PATCH", "/api/items/"+item.ID, store.Change{Shared: new(true)})
	b := colleague.browser(t)
	b.Go("/applications/" + item.ID)
	b.Click(cell(1, "length"))
	b.Type("77\r")
	call[store.Item](owner, "PUT", "/api/applications/"+item.ID, Saving{Name: "tasks", Version: 1})

	b.Go("/applications/" + item.ID)
	b.WaitText(cell(1, "length"), "77")
	b.Click("#save")
	b.WaitText("#editor-state", "version 1")
	if _, copied := only[scenario.Application](colleague, store.Application); copied.Tasks.Length.At(0) != 77 {
		t.Errorf("the copy holds %+v", copied.Tasks.Row(0))
	}
}

func TestEveryPageFitsAPhone(t *testing.T) {
	c := newSite(t).admin("owner")
	ids := oneOfEach(c)
	run := "/runs/" + ids[store.Run]
	paths := []string{
		"/", "/runs", "/import", "/applications/generate", "/runs/new", "/experiments/new", "/challenge", "/account", "/people",
		"/manual/api.md", "/history/" + ids[store.Testbed], run + "/explain", run + "/diff?with=" + ids[store.Run],
	}
	for kind, id := range ids {
		paths = append(paths, web.KindPath(kind)+"/"+id)
	}
	b := c.browser(t)
	b.Resize(390, 800)
	for _, path := range paths {
		b.Go(path)
		b.Until(`document.querySelector("h1") && !document.querySelector("gantt-chart:not([ready]), [aria-busy=true]")`)
		if beyond := browsertest.Eval[int](b, `document.documentElement.scrollWidth - innerWidth`); beyond > 0 {
			t.Errorf("%s is %d pixels too wide", path, beyond)
		}
	}
}
