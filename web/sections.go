package web

import (
	"net/url"
	"strconv"

	"schedlab/store"
	"schedlab/units"
)

// Page is what the layout needs to know of a page.
type Page struct {
	Title   string
	Section string   // the path of its entry in the navigation, such as "/runs"
	Script  string   // a module in static/js, such as "run.js"
	Styles  []string // sheets in static/css, such as "run.css"
}

// KindPath is the path of the list of a kind's items.
func KindPath(kind store.Kind) string { return "/" + string(kind) + "s" }

// ItemPath is the path of an item's page.
func ItemPath(item *store.Item) string { return KindPath(item.Kind) + "/" + item.ID }

func itemAPI(item *store.Item) string { return "/api/items/" + item.ID }

// section is how the pages present a kind of item.
type section struct {
	icon, lead, create string
}

func sectionOf(kind store.Kind) section {
	switch kind {
	case store.Testbed:
		return section{"server", "The grid: resources, their machines and their links.", "New testbed"}
	case store.StorageTable:
		return section{"database", "Storage nodes, each with a capacity, a bandwidth and a CPU.", "New storage table"}
	case store.Application:
		return section{"list-details", "The work: users and their tasks, typed, pasted, uploaded or generated.", "New application"}
	case store.Algorithm:
		return section{"code", "Schedulers in Go. Start from a blank one or fork a stock one.", "New algorithm"}
	case store.Run:
		return section{"timeline", "Single simulations, each with the inputs it was made from.", "Simulate"}
	case store.Experiment:
		return section{"flask", "Algorithms compared over many runs.", "Evaluate"}
	default:
		return section{"trash", "What you deleted stays here until you empty it. Past results never depend on it.", ""}
	}
}

func kindTitle(kind store.Kind) string {
	if kind == "" {
		return "Bin"
	}
	return units.Capitalised(kind.Noun()) + "s"
}

// listPath is the address of a list, with its scope, search and page.
func listPath(q store.Query) string {
	path, query := "/bin", url.Values{}
	if q.Kind != "" {
		path = KindPath(q.Kind)
	}
	if q.Kind != "" && q.Scope != store.Visible {
		query.Set("scope", string(q.Scope))
	}
	if q.Search != "" {
		query.Set("q", q.Search)
	}
	if q.Offset > 0 {
		query.Set("page", strconv.Itoa(q.Offset/q.Limit+1))
	}
	return (&url.URL{Path: path, RawQuery: query.Encode()}).String()
}

func turned(q store.Query, pages int) store.Query {
	q.Offset += pages * q.Limit
	return q
}
