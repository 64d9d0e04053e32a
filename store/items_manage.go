package store

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/jackc/pgx/v5"

	"schedlab/fault"
)

// Change is what to alter about an item, apart from its content. What is nil stays.
type Change struct {
	Name   *string `json:"name,omitempty"`
	Shared *bool   `json:"shared,omitempty" doc:"Let everyone in the lab see and copy it."`
	Link   *bool   `json:"link,omitempty" doc:"Make its read-only link, or revoke it for good."`
	Binned *bool   `json:"binned,omitempty" doc:"Move it to the bin, or restore it."`
}

// Alter renames, shares, bins or restores one of the viewer's items.
func (s *Store) Alter(ctx context.Context, v Viewer, id string, c Change) (*Item, error) {
	if _, err := s.Own(ctx, v, "", id); err != nil {
		return nil, err
	}
	if c.Name != nil {
		name, err := cleanName(*c.Name)
		if err != nil {
			return nil, err
		}
		c.Name = &name
	}
	_, err := s.pool.Exec(ctx, `
		UPDATE items SET name = coalesce($2, name), shared = coalesce($3, shared), binned = coalesce($4, binned),
			link = CASE $5::boolean WHEN true THEN coalesce(link, $6) WHEN false THEN NULL ELSE link END
		WHERE id = $1`, id, c.Name, c.Shared, c.Binned, c.Link, rand.Text())
	if err != nil {
		return nil, err
	}
	return s.Get(ctx, v, "", id)
}

// Linked returns the item to which a read-only link leads.
func (s *Store) Linked(ctx context.Context, secret string) (*Item, error) {
	return one[Item](ctx, s.pool, "link", selectItems+` WHERE link = $2 AND NOT binned`, 0, storable(secret))
}

// Purge deletes for good one of the viewer's binned items or, with no id, all of them.
func (s *Store) Purge(ctx context.Context, v Viewer, id string) error {
	if id != "" {
		item, err := s.Own(ctx, v, "", id)
		if err != nil {
			return err
		}
		if !item.Binned {
			return fault.New(fault.Conflict, "only what is in the bin can be deleted for good")
		}
	}
	return s.deleteWhere(ctx, `owner = $1 AND binned AND $2 IN (id, '')`, v, id)
}

// Delete deletes an item for good if it is the viewer's, whether or not it is binned.
func (s *Store) Delete(ctx context.Context, v Viewer, id string) error {
	return s.deleteWhere(ctx, `owner = $1 AND id = $2`, v, id)
}

// deleteWhere deletes some items, and those of their contents that nothing else needs.
func (s *Store) deleteWhere(ctx context.Context, condition string, v Viewer, id string) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		var freed []Hash
		err := tx.QueryRow(ctx, `
			WITH gone AS (DELETE FROM items WHERE `+condition+` RETURNING id)
			SELECT array(
				SELECT content FROM versions JOIN gone ON item = id UNION SELECT content FROM kept JOIN gone ON item = id)`,
			v.ID, storable(id)).Scan(&freed)
		if err != nil {
			return err
		}
		// A content that is locked is being given a new use.
		_, err = tx.Exec(ctx, `
			DELETE FROM contents WHERE hash IN (
				SELECT hash FROM contents WHERE hash = ANY($1)
					AND NOT EXISTS (SELECT FROM versions WHERE content = hash)
					AND NOT EXISTS (SELECT FROM kept WHERE content = hash)
				FOR UPDATE SKIP LOCKED)`, freed)
		return err
	})
}

// Version is one save of an item.
type Version struct {
	Number  int       `json:"number"`
	Summary string    `json:"summary"`
	Created time.Time `json:"created"`
	Content Hash      `json:"-"`
}

const selectVersions = `SELECT number, summary, created, content FROM versions WHERE item = $1`

// Versions lists the saves of one of the viewer's items, newest first. Sharing
// an item does not share its past.
func (s *Store) Versions(ctx context.Context, v Viewer, id string) ([]Version, error) {
	if _, err := s.Own(ctx, v, "", id); err != nil {
		return nil, err
	}
	return all[Version](ctx, s.pool, selectVersions+` ORDER BY number DESC`, id)
}

// GetVersion is Get for one save of an item. Number 0 is the newest.
func (s *Store) GetVersion(ctx context.Context, v Viewer, kind Kind, id string, number int) (*Item, error) {
	item, err := s.Get(ctx, v, kind, id)
	if err != nil || number == 0 || number == item.Version {
		return item, err
	}
	if !item.Mine {
		return nil, notFound("version")
	}
	version, err := one[Version](ctx, s.pool, "version", selectVersions+` AND number = $2::bigint`, id, number)
	if err != nil {
		return nil, err
	}
	item.Version, item.Summary, item.Updated, item.Content = version.Number, version.Summary, version.Created, version.Content
	return item, nil
}

// Draft returns a draft that holds just what the item does.
func (i *Item) Draft() Draft {
	return Draft{Kind: i.Kind, Name: i.Name, Summary: i.Summary, Content: Stored(i.Content), Preset: i.Preset}
}
