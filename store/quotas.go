package store

import (
	"context"

	"github.com/jackc/pgx/v5"

	"schedlab/fault"
	"schedlab/units"
)

// Usage is what a user stores, bin included, and the most that they may.
type Usage struct {
	Items      int64 `json:"items"`
	Bytes      int64 `json:"bytes"`
	QuotaItems int64 `json:"quota_items"`
	QuotaBytes int64 `json:"quota_bytes"`
}

// Member is a user and their usage.
type Member struct {
	User
	Usage
}

const selectMembers = `
	SELECT ` + userColumns + `, used.items, used.bytes, quota_items, quota_bytes
	FROM users, LATERAL (SELECT count(*) items, coalesce(sum(size), 0)::bigint bytes FROM items WHERE owner = users.id) used`

// Members lists all users, by name.
func (s *Store) Members(ctx context.Context) ([]Member, error) {
	return all[Member](ctx, s.pool, selectMembers+` ORDER BY lower(name)`)
}

// Member returns one user and their usage.
func (s *Store) Member(ctx context.Context, user int64) (*Member, error) {
	return member(ctx, s.pool, user)
}

func member(ctx context.Context, q querier, user int64) (*Member, error) {
	return one[Member](ctx, q, "user", selectMembers+` WHERE users.id = $1`, user)
}

// measure sets the size with which an item counts against its owner's quota. Each
// item counts all that it needs, even what it shares with others on the disk.
func measure(ctx context.Context, tx pgx.Tx, item string) error {
	_, err := tx.Exec(ctx, `
		UPDATE items SET size = (
			SELECT sum(octet_length(data)) FROM contents
			WHERE hash IN (SELECT content FROM versions WHERE item = $1 UNION SELECT content FROM kept WHERE item = $1))
		WHERE id = $1`, item)
	return err
}

// withinQuota makes a change, unless it leaves the viewer past a quota.
func (s *Store) withinQuota(ctx context.Context, v Viewer, change func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, s.pool, func(tx pgx.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		// Changes that are made at once are counted in turn, so each sees those before it.
		if _, err := tx.Exec(ctx, `SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE`, v.ID); err != nil {
			return err
		}
		m, err := member(ctx, tx, v.ID)
		if err != nil {
			return err
		}
		if passed := m.passed(); passed != "" {
			return fault.New(fault.Limit, "this would pass your quota of %s: %s", passed, quotaAdvice)
		}
		return nil
	})
}

const quotaAdvice = "delete some work and empty the bin, or ask an administrator for more"

// passed names the quota that is passed, or is empty.
func (u Usage) passed() string {
	switch {
	case u.Items > u.QuotaItems:
		return units.Plural(int(u.QuotaItems), "item")
	case u.Bytes > u.QuotaBytes:
		return units.Show(float64(u.QuotaBytes), units.Bytes)
	}
	return ""
}
