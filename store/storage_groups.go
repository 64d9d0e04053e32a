package store

import (
	"context"
	"encoding/json"

	"schedlab/result"
)

// Grouping is how the nodes of one version of a storage table are clustered.
type Grouping struct {
	Version  int               `json:"version" doc:"Of the table."`
	Params   map[string]string `json:"params" doc:"Of hcm-sndm, where they differ from its defaults."`
	Groups   []result.Group    `json:"groups"`
	Warnings []string          `json:"warnings"`
}

// SaveGrouping keeps a grouping with a table that the caller has got from Own.
func (s *Store) SaveGrouping(ctx context.Context, table *Item, g *Grouping) error {
	text, err := json.Marshal(g)
	if err == nil {
		_, err = s.pool.Exec(ctx, `INSERT INTO storage_groups VALUES ($1, $2)
			ON CONFLICT (id) DO UPDATE SET content = excluded.content`, table.ID, text)
	}
	return err
}

// LoadGrouping returns what was last saved with a table, which may be of an older
// version. If nothing was, its Version is 0.
func (s *Store) LoadGrouping(ctx context.Context, table *Item) (*Grouping, error) {
	rows, err := all[struct{ Text []byte }](ctx, s.pool, `SELECT content FROM storage_groups WHERE id = $1`, table.ID)
	g := &Grouping{}
	if err == nil && len(rows) > 0 {
		err = json.Unmarshal(rows[0].Text, g)
	}
	return g, err
}
