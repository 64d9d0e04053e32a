-- +goose Up

-- How far an experiment has come. Its inputs are its item's content.
CREATE TABLE experiments (
    id          text PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    state       text NOT NULL,
    problem     text NOT NULL DEFAULT '', -- why it stopped, if it could not go on
    repetitions integer NOT NULL,
    runs        integer NOT NULL,
    finished    integer NOT NULL DEFAULT 0,
    dealt       integer NOT NULL DEFAULT 0, -- the runs before this one are in batches
    batch_size  integer NOT NULL            -- of the next batch
);
CREATE INDEX ON experiments (id) WHERE state = 'running';

-- Consecutive runs of an experiment, which one job makes.
CREATE TABLE batches (
    experiment text NOT NULL REFERENCES experiments ON DELETE CASCADE,
    first      integer NOT NULL,
    count      integer NOT NULL,
    done       boolean NOT NULL DEFAULT false,
    job        bigint,                     -- the River job that is to make them
    losses     integer NOT NULL DEFAULT 0, -- jobs that ended without doing so
    beat       timestamptz,                -- when its worker last said that it is at it
    failures   bytea,                      -- JSON: the runs that failed, and why
    warnings   bytea,                      -- JSON: what the algorithms warned of
    PRIMARY KEY (experiment, first)
);
CREATE INDEX ON batches (experiment) WHERE NOT done;
CREATE INDEX ON batches (job) WHERE NOT done;

-- One metric of one batch, so that a page reads only the metrics that it shows.
CREATE TABLE measurements (
    experiment text NOT NULL REFERENCES experiments ON DELETE CASCADE,
    metric     bytea NOT NULL, -- an algorithm may name one with any bytes
    first      integer NOT NULL,
    data       bytea NOT NULL
);
CREATE INDEX ON measurements (experiment, first);
ALTER TABLE measurements ALTER data SET STORAGE EXTERNAL;
