-- +goose Up

-- How a storage table's nodes were last clustered.
CREATE TABLE storage_groups (
    id      text PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    content bytea NOT NULL -- a store.Grouping, as JSON
);
