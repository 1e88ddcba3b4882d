CREATE TABLE IF NOT EXISTS secrets (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- `key` is the random part of the viewer's IRI, the only name that the graph knows.
CREATE TABLE IF NOT EXISTS viewers (
    key TEXT PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    tracking INTEGER NOT NULL DEFAULT 0,
    camera INTEGER NOT NULL DEFAULT 0,
    sensitive INTEGER NOT NULL DEFAULT 0,
    paused INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE IF NOT EXISTS consent_log (
    viewer TEXT NOT NULL REFERENCES viewers (key) ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    given INTEGER NOT NULL,
    recorded_by TEXT NOT NULL,
    time DOUBLE PRECISION NOT NULL
);
CREATE INDEX IF NOT EXISTS consent_log_by_viewer ON consent_log (viewer);

-- Keyed hashes of the ids of viewers who were erased or withdrew their consent.
CREATE TABLE IF NOT EXISTS tombstones (
    hash TEXT NOT NULL,
    reason TEXT NOT NULL,
    time DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (hash, reason)
);

-- The words behind context factors that a client chose freely.
CREATE TABLE IF NOT EXISTS context_factors (
    iri TEXT PRIMARY KEY,
    viewer TEXT NOT NULL REFERENCES viewers (key) ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS context_factors_by_viewer ON context_factors (viewer);

CREATE TABLE IF NOT EXISTS tokens (
    id TEXT PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    role TEXT NOT NULL,
    viewer TEXT REFERENCES viewers (key) ON DELETE CASCADE,
    name TEXT,
    created DOUBLE PRECISION NOT NULL,
    expires DOUBLE PRECISION
);
CREATE INDEX IF NOT EXISTS tokens_by_viewer ON tokens (viewer);
