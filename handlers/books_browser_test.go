package handlers

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"schedlab/handlers/browsertest"
	"schedlab/scenario"
	"schedlab/store"
)

// cell is the selector of a cell in the first rows of the grid, from row 1.
func cell(row int, column string) string {
	return fmt.Sprintf(`#grid .tabulator-row:nth-child(%d) [tabulator-field="%s"]`, row, column)
}

// typeCells types into cells from the selected one, pressing a key after each.
func typeCells(b *browsertest.Browser, key string, texts ...string) {
	for _, text := range texts {
		b.Type(text + key)
	}
}

// only returns the client's one item of a kind, and what it holds.
func only[T any](c *client, kind store.Kind) (*store.Item, *T) {
	t := c.site.t
	t.Helper()
	listing := call[store.Listing](c, "GET", "/api/items?scope=mine&kind="+string(kind), nil)
	if listing.Total != 1 {
		t.Fatalf("%d items of kind %s, want 1", listing.Total, kind)
	}
	item, value, err := load[T](t.Context(), c.site.Server, c.Viewer, kind, listing.Items[0].ID, 0)
	if err != nil {
		t.Fatal(err)
	}
	return item, value
}

func TestTypingATestbed(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/testbeds")
	b.Screenshot("list-empty")
	b.Click(`.heading a[href="/testbeds/new"]`)
	b.Fill("[name=name]", "Campus <b>grid</b>")
	b.Click(cell(1, "name"))
	typeCells(b, kb.Tab, "R0", "time", "2", "4", "515")
	b.Type("100 Mbit/s" + kb.Enter)
	typeCells(b, kb.Tab, "R0", "", "", "")
	b.Type("fast") // and saved while still in the cell
	b.Fill("[name=network]", "queued")
	b.Ctrl('s')
	b.WaitText(".problems", "Resources, row 2, speed")
	b.WaitText(cell(2, "speed")+".faulty", "fast")
	b.WaitText("#cell-help", "speed")
	b.Screenshot("testbed-problem")

	b.Go("/testbeds/new")
	b.WaitText("#editor-state", "restored")
	b.Click(cell(2, "speed"))
	b.Type("1 GIPS" + kb.Enter)
	b.Click("#save")
	b.WaitText("#editor-state", "1 resource, 9 cores · version 1")

	b.Click("#columns-menu summary")
	b.Screenshot("testbed-columns")
	b.Click(`#columns [value=labels]`)
	b.Click("#columns-menu summary")
	b.Click(cell(1, "labels"))
	b.Type("linux, gpu" + kb.Enter)
	b.Click("#delete-rows")
	b.Click("#undo")
	b.Click("#save")
	b.WaitText("#editor-state", "version 2")
	b.Click("#theme")
	b.Screenshot("testbed-dark")

	item, testbed := only[scenario.Testbed](c, store.Testbed)
	r := testbed.Resources[0]
	got := fmt.Sprint(item.Name, " ", testbed.Network, " ", r.Policy, " ", r.Bandwidth, r.Machines[0].Labels, r.Machines[1].Speed)
	if want := "Campus <b>grid</b> queued time 1e+08 [linux gpu] 1000"; got != want {
		t.Errorf("stored %s, want %s", got, want)
	}
}

func TestPastingAnApplication(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/applications/new")
	b.Click(`[data-sheet=users]`)
	b.Click(cell(1, "name"))
	b.Paste("Name\tDelay\nU0\t0\nU1\t30\n")
	b.WaitText(cell(2, "delay"), "30")

	b.Click(`[data-sheet=tasks]`)
	b.Click(cell(1, "id"))
	b.Paste("a\tU0\t0\t10000\r\nb\tU1\t5\t5000\r\n")
	b.WaitText(cell(2, "length"), "5000")
	b.Paste("My tasks\nUser;Lengt;Input (kB)\nU1;2,5;3\n")
	b.WaitText("#paste-dialog .problems", "length")
	b.Screenshot("paste-problem")
	b.Fill("#paste-form textarea", "My tasks\nUser;Length;Input (kB)\nU1;2,5;3\n")
	b.Click("#paste-form [type=submit]")
	b.WaitText(cell(3, "input"), "3 kB")
	b.Click("#save")
	b.WaitText("#editor-state", "3 tasks, 2 users")
	b.Screenshot("application")

	_, a := only[scenario.Application](c, store.Application)
	if last := a.Tasks.Row(2); last.Length != 2.5 || last.Input != 3000 || a.Users[1].Delay != 30 {
		t.Errorf("stored %+v and %+v", last, a.Users)
	}
}

func TestSearchingASheetFindsUnsavedRowsAndLeadsToThem(t *testing.T) {
	c := newSite(t).user("owner")
	b := c.browser(t)
	b.Go("/applications/" + uploaded(c, "trace.swf", swfTrace(2500))[0].ID)
	b.Click(cell(3, "cores"))
	b.Type("50\r")
	b.Click("#sort")
	b.Click("#found [data-sort=cores]")
	b.WaitText("#found tbody tr:first-child", "50")
	b.WaitText("#found .pager", "of 2,500 rows")
	b.Screenshot("sheet-sorted")

	b.Fill("#search", "ID=2222")
	b.WaitText("#found .pager", "of 1 row")
	b.Click("#found tbody button")
	valueIs(b, "#page", "3")
	b.Type("33\r")
	b.Click("#save")
	b.WaitText("#editor-state", "version 2")
	if _, a := only[scenario.Application](c, store.Application); a.Tasks.Width(2) != 50 || a.Tasks.Width(2221) != 33 {
		t.Errorf("stored %+v and %+v", a.Tasks.Row(2), a.Tasks.Row(2221))
	}
}

func TestASheetByKeyboardAlone(t *testing.T) {
	b := newSite(t).user("owner").browser(t)
	b.Go("/testbeds/new")
	b.Wait(cell(1, "name"))
	browsertest.Eval[bool](b, `!document.querySelector("#columns-menu summary").focus()`)
	b.Type(kb.Tab)
	b.Paste("first\tspace\n")
	b.WaitText(cell(1, "policy"), "space")
	b.Type(kb.ArrowDown + "second" + kb.Enter)
	b.WaitText(cell(2, "name"), "second")
	b.Type(kb.Escape)
	b.Until(`document.activeElement.id === "insert-row"`)
}
