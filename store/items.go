package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"schedlab/fault"
)

// Kind says what an item holds.
type Kind string

// The kinds of item.
const (
	Testbed      Kind = "testbed"       // a scenario.Testbed
	StorageTable Kind = "storage-table" // a scenario.Testbed of storage nodes
	Application  Kind = "application"   // a scenario.Application
	Algorithm    Kind = "algorithm"     // a scenario.Algorithm with a source
	Run          Kind = "run"
	Experiment   Kind = "experiment"
)

// Noun is the kind's name in a sentence.
func (k Kind) Noun() string { return strings.ReplaceAll(string(k), "-", " ") }

// Editable reports whether users write items of this kind, as opposed to results.
func (k Kind) Editable() bool { return k != Run && k != Experiment }

// Item is anything that a user stores, at its newest version.
type Item struct {
	ID        string    `json:"id"`
	Kind      Kind      `json:"kind"`
	Name      string    `json:"name"`
	Summary   string    `json:"summary" doc:"One line on what it holds."`
	Version   int       `json:"version" doc:"Counts its saves, from 1."`
	Updated   time.Time `json:"updated"`
	OwnerID   int64     `json:"-"`
	OwnerName string    `json:"owner"`
	Mine      bool      `json:"mine" doc:"Whether the caller owns it."`
	Shared    bool      `json:"shared" doc:"Whether everyone in the lab can see it."`
	Link      string    `json:"link,omitempty" doc:"The secret of its read-only link, /shared/SECRET; only its owner is told."`
	Binned    bool      `json:"binned"`
	Content   Hash      `json:"-"`
	Preset    []byte    `json:"-"` // see Draft
}

const idLength = 12

// NewID returns an id for an item that is yet to be stored.
func NewID() string { return strings.ToLower(rand.Text()[:idLength]) }

// IsID reports whether text has the form of an item's id.
func IsID(text string) bool {
	return len(text) == idLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

// selectItems reads the fields of Item for the user whose id is $1.
const selectItems = `
	SELECT items.id, kind, items.name, summary, version, updated, owner, users.name, owner = $1, shared,
		CASE WHEN owner = $1 THEN coalesce(link, '') ELSE '' END, binned, content, preset
	FROM items JOIN users ON users.id = owner JOIN versions ON item = items.id AND number = version`

// Draft is what a new item, or a new version of one, holds.
type Draft struct {
	Kind    Kind
	Name    string
	Summary string
	Content Content
	Keep    []Content // others that must last as long as the item, such as a run's inputs

	// These count only for a new item.
	ID     string // from NewID, if another draft must name this one
	Preset []byte // JSON that says how forms are filled in for the item
}

// Get returns an item that the viewer may see. An empty kind matches any.
func (s *Store) Get(ctx context.Context, v Viewer, kind Kind, id string) (*Item, error) {
	return get(ctx, s.pool, v, kind, id)
}

// Own returns an item that the viewer may change. An empty kind matches any.
func (s *Store) Own(ctx context.Context, v Viewer, kind Kind, id string) (*Item, error) {
	return own(ctx, s.pool, v, kind, id)
}

func get(ctx context.Context, q querier, v Viewer, kind Kind, id string) (*Item, error) {
	noun := "item"
	if kind != "" {
		noun = kind.Noun()
	}
	return one[Item](ctx, q, noun, selectItems+`
		WHERE items.id = $2 AND $3 IN (kind, '')
			AND (owner = $1 OR NOT binned AND (shared AND $1 <> 0 OR link = ANY($4)))`,
		v.ID, storable(id), kind, v.Links)
}

func own(ctx context.Context, q querier, v Viewer, kind Kind, id string) (*Item, error) {
	item, err := get(ctx, q, v, kind, id)
	if err == nil && !item.Mine {
		return nil, fault.New(fault.Forbidden, "this %s belongs to %s; make a copy to change it", item.Kind.Noun(), item.OwnerName)
	}
	return item, err
}

// Create stores a new item for the viewer.
func (s *Store) Create(ctx context.Context, v Viewer, d Draft) (*Item, error) {
	items, err := s.CreateAll(ctx, v, []Draft{d})
	if err != nil {
		return nil, err
	}
	return &items[0], nil
}

// CreateAll stores several new items, or none of them.
func (s *Store) CreateAll(ctx context.Context, v Viewer, drafts []Draft) (items []Item, err error) {
	err = s.withinQuota(ctx, v, func(tx pgx.Tx) error {
		for _, d := range drafts {
			item, err := create(ctx, tx, v, d)
			if err != nil {
				return err
			}
			items = append(items, *item)
		}
		return nil
	})
	return items, err
}

func create(ctx context.Context, tx pgx.Tx, v Viewer, d Draft) (*Item, error) {
	name, err := cleanName(d.Name)
	if err != nil {
		return nil, err
	}
	id := cmp.Or(d.ID, NewID())
	_, err = tx.Exec(ctx, `INSERT INTO items (id, owner, kind, name, preset) VALUES ($1, $2, $3, $4, $5)`, id, v.ID, d.Kind, name, d.Preset)
	if err != nil {
		return nil, err
	}
	return addVersion(ctx, tx, v, id, 1, d)
}

// Save stores a new version of an item. It fails with a conflict unless base,
// the version that was edited, is still the newest.
func (s *Store) Save(ctx context.Context, v Viewer, id string, base int, d Draft) (item *Item, err error) {
	name, err := cleanName(d.Name)
	if err != nil {
		return nil, err
	}
	err = s.withinQuota(ctx, v, func(tx pgx.Tx) error {
		if _, err := own(ctx, tx, v, d.Kind, id); err != nil {
			return err
		}
		changed, err := tx.Exec(ctx, `
			UPDATE items SET name = $3, version = version + 1, updated = now(), binned = false
			WHERE id = $1 AND version = $2::bigint`, id, base, name)
		if err != nil {
			return err
		}
		if changed.RowsAffected() == 0 {
			return fault.New(fault.Conflict, "this %s has been saved elsewhere since version %d was opened here", d.Kind.Noun(), base)
		}
		item, err = addVersion(ctx, tx, v, id, base+1, d)
		return err
	})
	return item, err
}

func addVersion(ctx context.Context, tx pgx.Tx, v Viewer, id string, number int, d Draft) (*Item, error) {
	if err := put(ctx, tx, d.Content); err != nil {
		return nil, err
	}
	_, err := tx.Exec(ctx, `INSERT INTO versions (item, number, content, summary) VALUES ($1, $2, $3, $4)`,
		id, number, d.Content.Hash, storable(d.Summary))
	if err != nil {
		return nil, err
	}
	if err := keep(ctx, tx, id, d.Keep...); err != nil {
		return nil, err
	}
	if err := measure(ctx, tx, id); err != nil {
		return nil, err
	}
	return get(ctx, tx, v, "", id)
}

// SetSummary rewords the line that lists show for an item, as when its job ends.
func (s *Store) SetSummary(ctx context.Context, id, summary string) error {
	_, err := s.pool.Exec(ctx, `
		UPDATE versions SET summary = $2 FROM items WHERE id = $1 AND item = id AND number = version`, id, storable(summary))
	return err
}
