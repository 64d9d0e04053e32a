package store

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"schedlab/fault"
)

// User is an account. The zero value is an anonymous visitor.
type User struct {
	ID          int64  `json:"id"`
	Name        string `json:"name"`
	Admin       bool   `json:"admin"`
	Disabled    bool   `json:"disabled"`
	HasPassword bool   `json:"has_password"`
	HasOIDC     bool   `json:"has_oidc" doc:"Whether they sign in through the OIDC provider."`
}

const userColumns = `users.id, users.name, admin, disabled, password <> '', subject IS NOT NULL`

// Viewer is whoever makes a request: a user or nobody, and the secrets of the
// read-only links that they have followed.
type Viewer struct {
	User
	Links []string
}

// SignedIn reports whether this is an account and not an anonymous visitor.
func (u User) SignedIn() bool { return u.ID != 0 }

// Claimed reports whether the user can sign in without a sign-in link.
func (u User) Claimed() bool { return u.HasPassword || u.HasOIDC }

// FirstUser returns the oldest administrator, whom it creates in a new database.
func (s *Store) FirstUser(ctx context.Context) (first *User, created bool, err error) {
	inserted, err := s.pool.Exec(ctx, `
		INSERT INTO users (name, admin) SELECT 'admin', true WHERE NOT EXISTS (SELECT FROM users WHERE admin)
		ON CONFLICT DO NOTHING`)
	if err != nil {
		return nil, false, err
	}
	first, err = one[User](ctx, s.pool, "administrator", `SELECT `+userColumns+` FROM users WHERE admin ORDER BY disabled, id LIMIT 1`)
	return first, inserted.RowsAffected() > 0, err
}

// User returns the account with an id.
func (s *Store) User(ctx context.Context, id int64) (*User, error) {
	return one[User](ctx, s.pool, "user", `SELECT `+userColumns+` FROM users WHERE id = $1`, id)
}

// UserNamed returns the account with a name, in any letter case.
func (s *Store) UserNamed(ctx context.Context, name string) (*User, error) {
	return one[User](ctx, s.pool, "user", `SELECT `+userColumns+` FROM users WHERE lower(name) = lower($1)`, storable(strings.TrimSpace(name)))
}

// UserAt returns the account of a subject at the OIDC provider.
func (s *Store) UserAt(ctx context.Context, subject string) (*User, error) {
	return one[User](ctx, s.pool, "user", `SELECT `+userColumns+` FROM users WHERE subject = $1`, storable(subject))
}

// ConnectUser lets a subject at the OIDC provider sign in as a user, and ends
// the user's sign-in links.
func (s *Store) ConnectUser(ctx context.Context, user int64, subject string) error {
	_, err := s.pool.Exec(ctx, `
		WITH links AS (DELETE FROM tokens WHERE user_id = $1 AND purpose = $3)
		UPDATE users SET subject = $2 WHERE id = $1`, user, storable(subject), SignInLink)
	return err
}

// UserChange is what to alter about an account. What is nil stays.
type UserChange struct {
	Name       *string `json:"name,omitempty"`
	Admin      *bool   `json:"admin,omitempty"`
	Disabled   *bool   `json:"disabled,omitempty" doc:"A disabled user cannot sign in, and keeps their work."`
	QuotaItems *int64  `json:"quota_items,omitempty" minimum:"0"`
	QuotaBytes *int64  `json:"quota_bytes,omitempty" minimum:"0"`
}

// AlterUser changes an account. The caller decides who may.
func (s *Store) AlterUser(ctx context.Context, id int64, c UserChange) (_ *User, err error) {
	var name string
	if c.Name != nil {
		if name, err = cleanName(*c.Name); err != nil {
			return nil, err
		}
	}
	user, err := one[User](ctx, s.pool, "user", `
		UPDATE users SET name = coalesce(nullif($2, ''), name), admin = coalesce($3, admin), disabled = coalesce($4, disabled),
			quota_items = coalesce($5, quota_items), quota_bytes = coalesce($6, quota_bytes)
		WHERE id = $1 RETURNING `+userColumns, id, name, c.Admin, c.Disabled, c.QuotaItems, c.QuotaBytes)
	return user, nameTaken(err, name)
}

// CreateUser adds an account that has no password yet.
func (s *Store) CreateUser(ctx context.Context, name string) (*User, error) {
	name, err := cleanName(name)
	if err != nil {
		return nil, err
	}
	user, err := one[User](ctx, s.pool, "user", `INSERT INTO users (name) VALUES ($1) RETURNING `+userColumns, name)
	return user, nameTaken(err, name)
}

// nameTaken words a violation of the unique index on users' names.
func nameTaken(err error, name string) error {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok && e.ConstraintName == "users_name" {
		return fault.At(fault.Place{Key: "name"}, "the name %q is taken", name)
	}
	return err
}
