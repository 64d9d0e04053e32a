package store_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"schedlab/store"
	"schedlab/store/storetest"
)

// bigLab returns the URL of a database with some items, which hold 2 kB each on average.
func bigLab(b *testing.B, items int) string {
	const perLarge = 1000
	url := storetest.URL(b)
	s, err := store.Open(b.Context(), url)
	if err != nil {
		b.Fatal(err)
	}
	defer s.Close()
	owner, random := storetest.Viewer(b, s, "owner"), rand.New(rand.NewPCG(1, 1))
	for range items / perLarge {
		values := make([]float64, 220*perLarge)
		for i := range values {
			values[i] = random.Float64()
		}
		content, err := store.Encode(&values)
		if err == nil {
			_, err = s.Create(b.Context(), owner, store.Draft{Name: "large", Content: content})
		}
		if err != nil {
			b.Fatal(err)
		}
	}
	storetest.AddItems(b, s, owner, items)
	return url
}

func BenchmarkBackup(b *testing.B) {
	for _, items := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			url := bigLab(b, items)
			write := func(b *testing.B, w io.Writer) {
				if _, err := store.WriteBackup(b.Context(), url, w); err != nil {
					b.Fatal(err)
				}
			}
			var file bytes.Buffer
			write(b, &file)
			b.Run("write", func(b *testing.B) {
				b.SetBytes(int64(file.Len()))
				for b.Loop() {
					write(b, io.Discard)
				}
			})
			b.Run("restore", func(b *testing.B) {
				for b.Loop() {
					backup, err := store.OpenBackup(bytes.NewReader(file.Bytes()), int64(file.Len()))
					if err == nil {
						err = backup.Restore(b.Context(), storetest.URL(b))
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		})
	}
}
