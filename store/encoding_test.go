package store_test

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"schedlab/result"
	"schedlab/scenario"
	"schedlab/store"
)

func TestAResultOfAnyLengthComesBackWhole(t *testing.T) {
	s, random := newShelf(t), rand.New(rand.NewPCG(1, 2))
	for _, tasks := range []int{0, 1, 4095, 4096, 4097, 30_000} {
		want := &result.Result{Log: "printed"}
		for range tasks {
			want.Tasks = append(want.Tasks, result.Task{Start: float64(random.IntN(2)), End: random.Float64(), Resource: random.Int32N(3)})
			want.CoreSets = append(want.CoreSets, make([]result.Span, 1+random.IntN(2)))
		}
		content, err := store.EncodeResult(want)
		s.ok(nil, err)
		s.ok(s.Create(t.Context(), s.owner, store.Draft{Name: "result", Content: content}))
		if got, err := s.LoadResult(t.Context(), content.Hash); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d tasks came back changed (%v)", tasks, err)
		}
	}
}

func TestAnApplicationWeighsItsTasksHoweverWellItPacks(t *testing.T) {
	s, application := newShelf(t), &scenario.Application{}
	for range 10_000 {
		application.Tasks.Append(scenario.Task{Length: 1})
	}
	content, err := store.Encode(application)
	s.ok(nil, err)
	s.ok(s.Create(t.Context(), s.owner, store.Draft{Name: "tasks", Content: content}))
	if weight, err := s.Weight(t.Context(), content.Hash, "unknown"); weight != 10_000 || err != nil {
		t.Errorf("it weighs %d (%v)", weight, err)
	}
}

// lostByGob lists the parts of a type that gob would drop without a word: an
// unexported field, or a pointer, which may be to a zero.
func lostByGob(t reflect.Type, path string) (lost []string) {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			switch {
			case field.IsExported():
				lost = append(lost, lostByGob(field.Type, path+"."+field.Name)...)
			case field.Name != "codes": // the index of a column of names, which is made again
				lost = append(lost, path+"."+field.Name)
			}
		}
	case reflect.Pointer, reflect.Func, reflect.Chan:
		lost = append(lost, path)
	case reflect.Slice, reflect.Array, reflect.Map:
		lost = lostByGob(t.Elem(), path)
	}
	return lost
}

func TestNothingThatIsStoredHasAPartThatWouldBeLost(t *testing.T) {
	for _, stored := range []reflect.Type{reflect.TypeFor[store.RunRecord](), reflect.TypeFor[result.Result]()} {
		if lost := lostByGob(stored, stored.Name()); len(lost) > 0 {
			t.Errorf("storing would lose %v", lost)
		}
	}
}
