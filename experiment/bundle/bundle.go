// Package bundle packs an experiment with its results into one file, from which
// another machine can repeat it.
package bundle

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"

	"schedlab"
	"schedlab/experiment"
	"schedlab/experiment/metrics"
	"schedlab/fault"
	"schedlab/formats"
	"schedlab/formats/tree"
)

// Format is the version of the bundles that this program writes, and the newest that it reads.
const Format = 1

const (
	manifestName = "manifest.json"
	textName     = "experiment"
	maxManifest  = 1 << 30
)

// A bundle may unpack to formats.MaxSwelling times its size, or else to this, since
// the results of a million alike runs pack to next to nothing.
const freeSwelling = 512 << 20

// Bundle is an experiment with its results, as it travels between machines.
type Bundle struct {
	Plan     *experiment.Plan
	Results  *experiment.Results // without computing times
	Platform Platform            // where the results were made
}

// Platform is what can change a result, if only in its last bit.
type Platform struct {
	Release string `json:"schedlab"`
	Arch    string `json:"arch"`
	Go      string `json:"go"`
}

// ThisPlatform describes the running program.
func ThisPlatform() Platform { return Platform{schedlab.Version, runtime.GOARCH, runtime.Version()} }

// manifest lists the other entries of the zip archive. Those are numbered, so
// that no name of a user's ever becomes a path.
type manifest struct {
	Format      int                  `json:"format"`
	Platform    Platform             `json:"platform"`
	Name        string               `json:"name"`
	Repetitions int                  `json:"repetitions"`
	Files       []string             `json:"files"`   // files/0 and so on
	Columns     []string             `json:"columns"` // results/0 and so on, as Column.Bytes writes them
	Failures    []experiment.Failure `json:"failures,omitempty"`
}

func fileEntry(i int) string   { return fmt.Sprintf("files/%d", i) }
func columnEntry(i int) string { return fmt.Sprintf("results/%d", i) }

// Write writes an experiment's inputs and results as one zip archive. The
// same results give the same bytes.
func Write(w io.Writer, p *experiment.Plan, r *experiment.Results) error {
	m := manifest{
		Format: Format, Platform: ThisPlatform(), Name: filepath.Base(p.Inputs.Name), Repetitions: p.Repetitions,
		Files: slices.Sorted(maps.Keys(p.Inputs.Files)),
	}
	for _, f := range r.Failures {
		m.Failures = append(m.Failures, f.Reproducible())
	}
	columns := append(r.Reproducible(), experiment.Column{Name: metrics.Work, Values: r.Values(metrics.Work)})
	for _, c := range columns {
		m.Columns = append(m.Columns, c.Name)
	}
	listing, err := json.MarshalIndent(m, "", " ")
	archive := zip.NewWriter(w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.BestSpeed) })
	add := func(name string, data []byte) {
		var entry io.Writer
		if err == nil {
			entry, err = archive.Create(name)
		}
		if err == nil {
			_, err = entry.Write(data)
		}
	}
	add(manifestName, listing)
	add(textName, p.Inputs.Text)
	for i, name := range m.Files {
		add(fileEntry(i), p.Inputs.Files[name])
	}
	for i, c := range columns {
		add(columnEntry(i), c.Bytes())
	}
	if err != nil {
		return err
	}
	return archive.Close()
}

// Read reads what Write wrote. It opens no file.
func Read(data []byte) (*Bundle, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, damaged("%v", err)
	}
	unpacked := 0.0
	for _, entry := range archive.File {
		unpacked += float64(entry.UncompressedSize64)
	}
	if unpacked > max(freeSwelling, formats.MaxSwelling*float64(len(data))) {
		return nil, fault.New(fault.Limit, "the bundle unpacks to more than the limit of %d times its size", formats.MaxSwelling)
	}
	m, err := readManifest(archive)
	if err != nil {
		return nil, err
	}
	b := &Bundle{Platform: m.Platform}
	if b.Plan, err = m.readPlan(archive); err != nil {
		return nil, err
	}
	if b.Results, err = m.readResults(archive, b.Plan); err != nil {
		return nil, err
	}
	return b, nil
}

func damaged(format string, args ...any) error {
	return fault.New(fault.Input, "this is not a bundle, or it is damaged: "+format, args...)
}

// readEntry refuses an entry by its stated size, which package zip holds it to.
func readEntry(archive *zip.Reader, name string, limit int) ([]byte, error) {
	entry, err := archive.Open(name)
	if err != nil {
		return nil, damaged("%v", err)
	}
	defer entry.Close()
	info, err := entry.Stat()
	if err != nil || info.Size() > int64(limit) {
		return nil, damaged("%s is larger than %d bytes", name, limit)
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(entry); err != nil {
		return nil, damaged("%s: %v", name, err)
	}
	return data.Bytes(), nil
}

func readManifest(archive *zip.Reader) (*manifest, error) {
	listing, err := readEntry(archive, manifestName, maxManifest)
	if err != nil {
		return nil, err
	}
	root, err := tree.Parse(manifestName, string(listing))
	if err != nil {
		return nil, damaged("%v", err)
	}
	switch format, _ := strconv.Atoi(root.Member("format").Text); { // first, since a newer format may change any other key
	case format > Format:
		return nil, fault.New(fault.Input, "this bundle has format %d, and this schedlab reads up to %d: use a newer release", format, Format)
	case format < 1:
		return nil, damaged("%s has no format", manifestName)
	}
	var m manifest
	d := tree.Decoder{Lenient: true}
	if d.Decode(root, &m); d.Err() != nil {
		return nil, damaged("%v", d.Err())
	}
	return &m, nil
}

func (m *manifest) readPlan(archive *zip.Reader) (*experiment.Plan, error) {
	text, err := readEntry(archive, textName, experiment.MaxInputs)
	if err != nil {
		return nil, err
	}
	in, room := experiment.Inputs{Name: m.Name, Text: text, Files: map[string][]byte{}}, experiment.MaxInputs-len(text)
	for i, name := range m.Files {
		if in.Files[name], err = readEntry(archive, fileEntry(i), room); err != nil {
			return nil, err
		}
		room -= len(in.Files[name])
	}
	p, err := experiment.Parse(in)
	if err != nil {
		return nil, err
	}
	return p.WithRepetitions(m.Repetitions)
}

func (m *manifest) readResults(archive *zip.Reader, p *experiment.Plan) (*experiment.Results, error) {
	r := p.NewResults()
	for i, name := range m.Columns {
		data, err := readEntry(archive, columnEntry(i), 8*r.Count)
		if err != nil {
			return nil, err
		}
		c := experiment.ColumnOf(name, data)
		if len(c.Values) != r.Count || slices.ContainsFunc(c.Values, func(v float64) bool { return math.Abs(v) > metrics.Largest }) {
			return nil, damaged("%s is not a value for each of %d runs", columnEntry(i), r.Count)
		}
		if err := r.Add(&experiment.Results{Count: r.Count, Columns: []experiment.Column{c}}); err != nil {
			return nil, err
		}
	}
	for i, f := range m.Failures {
		if f.Run < 0 || f.Run >= r.Count || i > 0 && f.Run <= m.Failures[i-1].Run {
			return nil, damaged("the failure of run %d is out of place", f.Run)
		}
	}
	r.Failures = m.Failures
	return r, nil
}
