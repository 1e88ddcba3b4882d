-- Links by which the broadcaster's site sends a viewer to their pages.
CREATE TABLE IF NOT EXISTS links (
    hash TEXT PRIMARY KEY,
    viewer TEXT NOT NULL REFERENCES viewers (key) ON DELETE CASCADE,
    expires DOUBLE PRECISION NOT NULL
);
CREATE INDEX IF NOT EXISTS links_by_viewer ON links (viewer);
CREATE INDEX IF NOT EXISTS links_by_expiry ON links (expires);
