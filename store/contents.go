package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"

	"github.com/jackc/pgx/v5"

	"schedlab/fault"
	"schedlab/scenario"
)

// MaxContentSize bounds one stored value, well within PostgreSQL's own limit.
const MaxContentSize = 900_000_000

// bytesPerTask is what a task with many keys takes when it is stored.
const bytesPerTask = 80

// Hash names a stored content.
type Hash string

// Content is a value that is ready to be stored or, if made by Stored, one
// that already is.
type Content struct {
	Hash   Hash
	weight int // see Store.Weight
	data   []byte
}

// Stored refers to a content that is in the database.
func Stored(hash Hash) Content { return Content{Hash: hash} }

// Encode readies a value for storing. The encoding is gob, which reads and
// writes columns of millions of tasks quickly and allows fields to be added.
func Encode[T any](value *T) (Content, error) {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return Content{}, fmt.Errorf("encode %T: %w", value, err)
	}
	if data.Len() > MaxContentSize {
		return Content{}, fault.New(fault.Limit, "this takes %d MB, and the most that can be stored in one piece is %d MB",
			data.Len()/1e6, int(MaxContentSize/1e6))
	}
	sum := sha256.Sum256(data.Bytes())
	c := Content{Hash: Hash(hex.EncodeToString(sum[:])), weight: data.Len() / bytesPerTask, data: data.Bytes()}
	if application, ok := any(value).(*scenario.Application); ok {
		c.weight = max(c.weight, application.Tasks.Len)
	}
	return c, nil
}

// Weight says how large some contents are together, before they are loaded. It
// counts an application's tasks, and anything else by the tasks that are as large.
func (s *Store) Weight(ctx context.Context, contents ...Hash) (tasks int, err error) {
	err = s.pool.QueryRow(ctx, `SELECT coalesce(sum(weight), 0) FROM contents WHERE hash = ANY($1)`, contents).Scan(&tasks)
	return tasks, err
}

// KeptWeight is Weight for all that an item keeps, such as an experiment's files.
func (s *Store) KeptWeight(ctx context.Context, item string) (tasks int, err error) {
	err = s.pool.QueryRow(ctx, `SELECT coalesce(sum(weight), 0) FROM contents JOIN kept ON content = hash WHERE item = $1`, item).Scan(&tasks)
	return tasks, err
}

// Load returns the value stored under a hash. It checks no rights: take the
// hash from an item that the viewer may see, never from a request.
func Load[T any](ctx context.Context, s *Store, hash Hash) (*T, error) {
	row, err := one[struct{ Data []byte }](ctx, s.pool, "content", `SELECT data FROM contents WHERE hash = $1`, hash)
	if err != nil {
		return nil, err
	}
	value := new(T)
	if err := gob.NewDecoder(bytes.NewReader(row.Data)).Decode(value); err != nil {
		return nil, fmt.Errorf("decode %T: %w", value, err)
	}
	return value, nil
}

// put stores a content unless it is there, and holds it there until tx ends.
func put(ctx context.Context, tx pgx.Tx, c Content) error {
	found, err := tx.Exec(ctx, `SELECT FROM contents WHERE hash = $1 FOR KEY SHARE`, c.Hash)
	if err != nil || found.RowsAffected() > 0 {
		return err
	}
	if c.data == nil {
		return fault.New(fault.Conflict, "something that this needs has just been deleted for good")
	}
	_, err = tx.Exec(ctx, `INSERT INTO contents VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, c.Hash, c.weight, c.data)
	return err
}

// keep stores contents for as long as an item exists.
func keep(ctx context.Context, tx pgx.Tx, item string, contents ...Content) error {
	for _, c := range contents {
		if err := put(ctx, tx, c); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `INSERT INTO kept VALUES ($1, $2) ON CONFLICT DO NOTHING`, item, c.Hash); err != nil {
			return err
		}
	}
	return nil
}
