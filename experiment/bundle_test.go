package experiment_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"schedlab/experiment"
	"schedlab/experiment/bundle"
	"schedlab/fault"
)

func bundleOf(t *testing.T, p *experiment.Plan, r *experiment.Results) []byte {
	t.Helper()
	var data bytes.Buffer
	if err := bundle.Write(&data, p, r); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestBundles(t *testing.T) {
	const text = drawn + "algorithms: [random, {name: picky.go, params: {panic-at: 3}}]\nsweep: {generate.tasks: [3, 9]}\nrepetitions: 2"
	p, r := mustRun(t, text, 1)
	data := bundleOf(t, p, r)
	b, err := bundle.Read(data)
	if err != nil {
		t.Fatal(err)
	}
	if csvOf(t, b.Plan, b.Results) != csvOf(t, p, r) || b.Platform != bundle.ThisPlatform() {
		t.Error("the bundle holds other results")
	}
	p, fresh := mustRun(t, text, 3)
	if got := b.Compare(fresh); got != (bundle.Reproduction{Runs: 8}) || !bytes.Equal(data, bundleOf(t, p, fresh)) {
		t.Errorf("got %+v, or another bundle", got)
	}
	cost := fresh.Values("cost")
	cost[6], cost[7] = math.Nextafter(cost[6], 0), math.NaN()
	if got := b.Compare(fresh); got.Different != 2 || !strings.HasPrefix(got.First, "random at generate.tasks = 9, repetition 2: cost is ") {
		t.Errorf("a change of one bit gave %+v", got)
	}
	for cut := 0; cut < len(data); cut += 97 {
		if _, err := bundle.Read(data[:cut]); fault.KindOf(err) != fault.Input {
			t.Fatalf("a bundle cut to %d bytes gave %v", cut, err)
		}
		flipped := slices.Clone(data)
		flipped[cut] ^= 0x55
		if read, err := bundle.Read(flipped); err == nil && csvOf(t, read.Plan, read.Results) != csvOf(t, b.Plan, b.Results) {
			t.Fatalf("a change at byte %d went unnoticed", cut)
		}
	}
}

func TestANewerBundleIsRefused(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	if err := errors.Join(archive.AddFS(fstest.MapFS{"manifest.json": {Data: []byte(`{"files": 1, "format": 2}`)}}), archive.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := bundle.Read(data.Bytes()); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v", err)
	}
}

func TestABundleThatSwellsIsRefused(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "files/0", Method: zip.Deflate, UncompressedSize64: 600 << 20})
	if err = errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := bundle.Read(data.Bytes()); fault.KindOf(err) != fault.Limit {
		t.Errorf("got %v", err)
	}
}
