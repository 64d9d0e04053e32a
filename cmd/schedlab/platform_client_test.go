package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"schedlab/store"
)

// answer is a response. Its status is 0 if none came.
type answer struct {
	status int
	body   string
}

// announced is a body whose length is sent ahead of it.
type announced struct {
	io.Reader
	length int64
}

func (p *platform) send(method, path string, body io.Reader) answer {
	r, err := http.NewRequestWithContext(p.Context(), method, p.url+path, body)
	if err != nil {
		return answer{0, err.Error()}
	}
	if sized, ok := body.(announced); ok {
		r.ContentLength = sized.length
	}
	if p.cookies == nil {
		r.Header.Set("Authorization", "Bearer "+p.token)
	}
	r.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: patience, Jar: p.cookies}).Do(r)
	if err != nil {
		return answer{0, err.Error()}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{0, err.Error()}
	}
	return answer{response.StatusCode, string(text)}
}

// call makes a request that must succeed.
func (p *platform) call(method, path, body string) string {
	p.Helper()
	a := p.send(method, path, strings.NewReader(body))
	if a.status/100 != 2 {
		p.check(fmt.Errorf("%s %s: status %d: %.500s", method, path, a.status, a.body))
	}
	return a.body
}

// create makes a request that stores something, and returns the first id in its answer.
func (p *platform) create(path, body string) string {
	p.Helper()
	var made struct {
		ID    string
		Items []store.Item
	}
	p.check(json.Unmarshal([]byte(p.call("POST", path, body)), &made))
	if made.ID == "" {
		return made.Items[0].ID
	}
	return made.ID
}

// jsonText quotes text for a request.
func jsonText(text string) string {
	quoted, _ := json.Marshal(text) // A string always can be.
	return string(quoted)
}

// everything returns, by path, what the API says of all that the caller can see.
func (p *platform) everything() map[string]string {
	p.Helper()
	answers := map[string]string{}
	get := func(path string) string {
		answers[path] = p.call("GET", path, "")
		return answers[path]
	}
	for _, list := range []string{"/api/items?limit=1000", "/api/items?limit=1000&scope=bin"} {
		var listing store.Listing
		p.check(json.Unmarshal([]byte(get(list)), &listing))
		for _, item := range listing.Items {
			switch path := "/" + string(item.Kind) + "s/" + item.ID; item.Kind {
			case store.Run:
				get("/api" + path + "/download?format=scenario")
				if !strings.Contains(item.Name, "fails") {
					get("/api" + path + "/download?format=json")
				}
			case store.Experiment:
				get("/api" + path + "/download?format=json")
			default:
				get("/api/items/" + item.ID + "/download")
			}
			if item.Mine {
				get("/api/items/" + item.ID + "/versions")
			}
			p.call("GET", "/"+string(item.Kind)+"s/"+item.ID, "")
		}
	}
	return answers
}

// still checks that the API says what it said before.
func (p *platform) still(before map[string]string) {
	p.Helper()
	for path, want := range before {
		if got := p.call("GET", path, ""); got != want {
			p.Errorf("%s was:\n%.500s\nand is now:\n%.500s", path, want, got)
		}
	}
}

// answered checks an answer's status, and that it has some words.
func (p *platform) answered(a answer, status int, words ...string) {
	p.Helper()
	if a.status != status {
		p.Errorf("status %d, want %d: %.300s\n%s", a.status, status, a.body, p.log())
	}
	p.contains(a.body, words...)
}
