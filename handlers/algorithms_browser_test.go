package handlers

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"schedlab/handlers/browsertest"
	"schedlab/scenario"
	"schedlab/store"
)

// setSource replaces all the text in the code editor.
func setSource(b *browsertest.Browser, source string) {
	b.Click(".cm-line")
	b.Ctrl('a')
	b.Paste(source)
}

func TestWritingAnAlgorithm(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/algorithms")
	b.Screenshot("algorithms")
	b.Click(`[href="/algorithms/new?fork=round-robin"]`)
	b.WaitText("#verdict", "It compiles")
	b.Wait(`[name="params.first"]`)

	setSource(b, strings.Replace(blankAlgorithm, "b.next++", "b.nxet++", 1))
	b.WaitText("#diagnostics", "Line 18")
	b.WaitText(".cm-lintRange-error", "nxet")
	b.Click("#diagnostics button")
	b.Type(kb.End + kb.Enter + "_ = g.Resources[len(t.ID)].Sp")
	b.WaitText(".cm-tooltip-autocomplete", "Speed")
	b.WaitText(".symbol-help", "Speed float64")
	b.Screenshot("algorithm-completion")

	b.Go("/algorithms/new?fork=round-robin")
	b.WaitText(".cm-content", "nxet") // The draft has survived.
	setSource(b, strings.ReplaceAll(blankAlgorithm, "\t", " "))
	b.Click("#format")
	b.Until(`document.querySelector(".cm-content").textContent.includes("\t\tb.next++")`)
	b.Click("#save")
	b.WaitText("#editor-state", "20 lines · version 1")
	if item, stored := only[scenario.Algorithm](c, store.Algorithm); item.Name != "my-round-robin" || stored.Source != blankAlgorithm {
		t.Errorf("stored %s as\n%s", item.Name, stored.Source)
	}
}

func TestConflictsAndVersions(t *testing.T) {
	c := newSite(t).user("owner")
	item := uploaded(c, "mine.go", blankAlgorithm)[0]
	b := c.browser(t)
	b.Go("/algorithms/" + item.ID)
	setSource(b, blankAlgorithm+"// from this tab\n")
	call[store.Item](c, "PUT", "/api/algorithms/"+item.ID, map[string]any{"name": "mine", "version": 1, "source": blankAlgorithm + "// from the other tab\n"})
	b.Ctrl('s')
	b.Wait("#conflict")
	b.Screenshot("conflict")
	b.Click("#save-over")
	b.WaitText("#editor-state", "version 3")

	b.Click("#item-menu summary")
	b.Click(`[href^="/history/"]`)
	b.WaitText(".cm-deletedChunk", "from the other tab")
	b.WaitText(".cm-changedLine", "from this tab")
	b.Screenshot("history")
	b.Click(`[data-api$="/versions/2/restore"]`)
	b.WaitText("#editor-state", "version 4")
	b.WaitText(".cm-content", "from the other tab")
}

func TestRunningFromTheEditor(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Click(`[data-api="POST /api/examples/copy"][data-body*="` + firstExample + `"]`)
	b.WaitText("#editor-state", "8 tasks, 3 users")

	b.Go("/algorithms/new")
	b.Wait(`[name="params.first"]`)
	b.Ctrl('\r')
	b.Wait("gantt-chart[ready]")
	b.WaitText("#figures", "Makespan")

	printing := strings.NewReplacer(`"schedlab/broker"`, `("fmt"; "schedlab/broker")`, "b.next++", `fmt.Println("<i>sent", t.ID)`)
	setSource(b, printing.Replace(blankAlgorithm))
	b.Fill(`[name="params.first"]`, "1")
	b.Ctrl('\r')
	b.WaitText("#log", "<i>sent")
	b.WaitText("#figures small", "%")
	b.Wait("gantt-chart[ready]")
	b.Screenshot("algorithm-run")

	setSource(b, strings.Replace(blankAlgorithm, "%len(g.Resources)", "", 1))
	b.WaitText("#verdict", "It compiles")
	b.Fill(`[name="params.first"]`, "9")
	b.Ctrl('\r')
	b.WaitText("#trial .problems", "line 17")
	b.WaitText("#trial .problems", "index out of range")
	b.WaitText("#diagnostics", "Line 17")
	b.Click("#theme")
	b.Screenshot("algorithm-failed")
	if browsertest.Eval[bool](b, `performance.getEntriesByType("resource").some(r => r.responseStatus === 404)`) {
		t.Error("the page asked for a trial that had been deleted")
	}
	if runs := call[store.Listing](c, "GET", "/api/items?kind=run", nil); runs.Total != 1 {
		t.Errorf("three trials left %d runs in the list, want the last", runs.Total)
	}
	if bin := call[store.Listing](c, "GET", "/api/items?scope=bin", nil); bin.Total != 0 {
		t.Errorf("they left %d in the bin", bin.Total)
	}
}

func TestTheFirstUserCanRunAtOnce(t *testing.T) {
	s := newSite(t)
	link, err := s.Accounts.FirstSignIn(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	b := browsertest.Open(t, s.url)
	b.Go(link)
	b.Screenshot("home")
	b.Click(`.step[href="/algorithms/new"]`)
	b.Click("#run")
	b.WaitText("#figures", "Done\n8")
	b.Click("#save")
	b.Click("#compare")
	b.WaitText("#algorithms select", "my-algorithm")
}
