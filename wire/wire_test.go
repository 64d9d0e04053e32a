package wire_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"schedlab/result"
	"schedlab/scenario"
	"schedlab/wire"
)

type sample struct {
	Scenario scenario.Scenario
	Result   *result.Result
	None     *int
	pair     [2]string
	empty    []int
}

func newSample(tasks int) *sample {
	s := &sample{Result: &result.Result{Log: "hello"}, pair: [2]string{"", "b"}, empty: []int{}}
	s.Scenario.Algorithm.Params = map[string]string{"a": "1", "b": ""}
	for i := range tasks {
		s.Scenario.Application.Tasks.Append(scenario.Task{
			ID: "t" + strconv.Itoa(i), User: "u", Length: float64(i), Estimate: scenario.Some(2.0),
		})
		s.Result.Tasks = append(s.Result.Tasks, result.Task{End: float64(i), Resource: -1})
	}
	return s
}

func TestRoundTrip(t *testing.T) {
	want, got := newSample(5000), newSample(3)
	if err := wire.Read(bytes.NewReader(marshal(want)), got, 1<<20); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got, want) {
		t.Error("the value changed on its way")
	}
}

func TestLimit(t *testing.T) {
	err := wire.Read(bytes.NewReader(marshal(newSample(5000))), new(sample), 100_000)
	if !errors.Is(err, wire.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestCutOffBytesAreRefused(t *testing.T) {
	data := marshal(newSample(3))
	for n := range data {
		if wire.Read(bytes.NewReader(data[:n]), new(sample), 1<<20) == nil {
			t.Fatalf("read %d of %d bytes as a whole value", n, len(data))
		}
	}
}

func TestDamagedBytesAreRefusedOrWellFormed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		data := marshal(newSample(3))
		data[random.IntN(len(data))] = byte(random.Uint32())
		var got sample
		if wire.Read(bytes.NewReader(data), &got, 1<<16) != nil {
			continue
		}
		if err := wire.Read(bytes.NewReader(marshal(&got)), new(sample), 1<<16); err != nil {
			t.Fatal(err)
		}
	}
	if err := wire.Read(bytes.NewReader([]byte{2}), new(bool), 1); !errors.Is(err, wire.ErrCorrupt) {
		t.Errorf("2 as a boolean: %v", err)
	}
}

func marshal[T any](v *T) []byte {
	var b bytes.Buffer
	_ = wire.Write(&b, v) // a Buffer takes all that it is given
	return b.Bytes()
}

func BenchmarkMillionTasks(b *testing.B) {
	s := newSample(1e6)
	var pipe bytes.Buffer
	b.SetBytes(int64(len(marshal(s))))
	for b.Loop() {
		if err := errors.Join(wire.Write(&pipe, s), wire.Read(&pipe, new(sample), 1<<30)); err != nil {
			b.Fatal(err)
		}
	}
}
