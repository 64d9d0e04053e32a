package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"

	"schedlab/fault"
	"schedlab/result"
	"schedlab/scenario"
	"schedlab/units"
)

// A content is a gob stream, which is quick with columns of millions of tasks and
// allows fields to be added. It is compressed with S2, which takes less time than
// it saves the database.

const (
	maxContentSize = 900_000_000 // bytes, well within PostgreSQL's own limit
	bytesPerTask   = 80          // in gob, of a task with many keys
	blockSize      = 256 << 10   // bytes that are compressed at a time
	pieceLength    = 4096        // entries of a long list
)

// Encode readies a value for storing.
func Encode[T any](value *T) (Content, error) {
	c, err := encode(func(e *gob.Encoder) error { return e.Encode(value) })
	if application, ok := any(value).(*scenario.Application); ok {
		c.weight = max(c.weight, application.Tasks.Len)
	}
	return c, err
}

// Load returns the value stored under a hash. It checks no rights: take the
// hash from an item that the viewer may see, never from a request.
func Load[T any](ctx context.Context, s *Store, hash Hash) (*T, error) {
	value := new(T)
	return value, s.decode(ctx, hash, func(d *gob.Decoder) error { return d.Decode(value) })
}

// EncodeResult is Encode for a result, whose longest lists follow the rest in pieces.
func EncodeResult(r *result.Result) (Content, error) {
	rest := *r
	rest.Tasks, rest.CoreSets = nil, nil
	return encode(func(e *gob.Encoder) error {
		return cmp.Or(e.Encode(&rest), encodePieces(e, r.Tasks), encodePieces(e, r.CoreSets))
	})
}

// LoadResult is Load for what EncodeResult has encoded.
func (s *Store) LoadResult(ctx context.Context, hash Hash) (*result.Result, error) {
	r := new(result.Result)
	return r, s.decode(ctx, hash, func(d *gob.Decoder) error {
		return cmp.Or(d.Decode(r), decodePieces(d, &r.Tasks), decodePieces(d, &r.CoreSets))
	})
}

// encodePieces keeps gob's buffer small: it is copied whenever it grows.
func encodePieces[T any](e *gob.Encoder, list []T) error {
	if err := e.Encode(len(list)); err != nil {
		return err
	}
	for piece := range slices.Chunk(list, pieceLength) {
		if err := e.Encode(piece); err != nil {
			return err
		}
	}
	return nil
}

func decodePieces[T any](d *gob.Decoder, list *[]T) error {
	var length int
	if err := d.Decode(&length); err != nil || length == 0 {
		return err
	}
	*list = make([]T, length)
	for rest := *list; len(rest) > 0; {
		piece := rest // which gob fills in place, and shortens
		if err := d.Decode(&piece); err != nil {
			return err
		}
		rest = rest[len(piece):]
	}
	return nil
}

func encode(write func(*gob.Encoder) error) (Content, error) {
	var data bytes.Buffer
	compressor := s2.NewWriter(&data, s2.WriterBlockSize(blockSize))
	plain := &meter{Writer: compressor}
	if err := errors.Join(write(gob.NewEncoder(plain)), compressor.Close()); err != nil {
		return Content{}, fmt.Errorf("encode a content: %w", err)
	}
	if data.Len() > maxContentSize {
		return Content{}, fault.New(fault.Limit, "this takes %s, and the most that can be stored in one piece is %s",
			units.Show(float64(data.Len()), units.Bytes), units.Show(maxContentSize, units.Bytes))
	}
	sum := sha256.Sum256(data.Bytes())
	return Content{Hash: Hash(hex.EncodeToString(sum[:])), weight: plain.written / bytesPerTask, data: data.Bytes()}, nil
}

// meter counts the bytes that pass through it.
type meter struct {
	io.Writer
	written int
}

func (m *meter) Write(p []byte) (int, error) {
	m.written += len(p)
	return m.Writer.Write(p)
}

func (s *Store) decode(ctx context.Context, hash Hash, read func(*gob.Decoder) error) error {
	row, err := one[struct{ Data []byte }](ctx, s.pool, "content", `SELECT data FROM contents WHERE hash = $1`, hash)
	if err != nil {
		return err
	}
	if err := read(gob.NewDecoder(s2.NewReader(bytes.NewReader(row.Data), s2.ReaderMaxBlockSize(blockSize)))); err != nil {
		return fmt.Errorf("content %s is damaged: %v", hash, err) //nolint:errorlint // Wrapped, an early end would pass for an Outage.
	}
	return nil
}
