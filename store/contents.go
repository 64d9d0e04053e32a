package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"schedlab/fault"
)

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
