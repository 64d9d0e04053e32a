-- +goose Up

CREATE TABLE users (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    admin       boolean NOT NULL DEFAULT false,
    disabled    boolean NOT NULL DEFAULT false,
    password    text NOT NULL DEFAULT '', -- an argon2id hash, or empty for none
    subject     text UNIQUE,              -- who the user is at the OIDC provider
    quota_items bigint NOT NULL DEFAULT 50000,
    quota_bytes bigint NOT NULL DEFAULT 20000000000,
    created     timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX users_name ON users (lower(name));

-- Sessions, API tokens and sign-in links. Only hashes are kept.
CREATE TABLE tokens (
    id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    hash    bytea NOT NULL UNIQUE,
    user_id bigint NOT NULL REFERENCES users ON DELETE CASCADE,
    purpose text NOT NULL,
    label   text NOT NULL,
    created timestamptz NOT NULL DEFAULT now(),
    expires timestamptz NOT NULL
);
CREATE INDEX ON tokens (user_id, purpose);

-- Everything that a user stores is an item.
CREATE TABLE items (
    id      text PRIMARY KEY,
    owner   bigint NOT NULL REFERENCES users,
    kind    text NOT NULL,
    name    text NOT NULL,
    version integer NOT NULL DEFAULT 1,
    shared  boolean NOT NULL DEFAULT false, -- with everyone who is signed in
    link    text UNIQUE,                    -- the secret of its read-only link
    binned  boolean NOT NULL DEFAULT false,
    size    bigint NOT NULL DEFAULT 0,      -- bytes of its versions and of what it keeps
    preset  bytea,                          -- JSON: how forms are filled in for it
    updated timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON items (owner, kind, updated DESC);
CREATE INDEX ON items (kind, updated DESC) WHERE shared;

-- Contents are kept once, under their SHA-256, so copies and runs cost nothing.
CREATE TABLE contents (
    hash   text PRIMARY KEY,
    weight bigint NOT NULL, -- the memory that it takes once loaded, in tasks
    data   bytea NOT NULL
);
-- It is compressed already.
ALTER TABLE contents ALTER data SET STORAGE EXTERNAL;

CREATE TABLE versions (
    item    text NOT NULL REFERENCES items ON DELETE CASCADE,
    number  integer NOT NULL,
    content text NOT NULL REFERENCES contents,
    summary text NOT NULL,
    created timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (item, number)
);
CREATE INDEX ON versions (content);

-- Other contents that an item needs, such as the inputs of a run.
CREATE TABLE kept (
    item    text NOT NULL REFERENCES items ON DELETE CASCADE,
    content text NOT NULL REFERENCES contents,
    PRIMARY KEY (item, content)
);
CREATE INDEX ON kept (content);
