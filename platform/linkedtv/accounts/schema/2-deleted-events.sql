-- The keyed hashes that named deleted events. A row without a viewer outlives their erasure.
CREATE TABLE IF NOT EXISTS deleted_events (
    hash TEXT PRIMARY KEY,
    viewer TEXT REFERENCES viewers (key) ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS deleted_events_by_viewer ON deleted_events (viewer);
