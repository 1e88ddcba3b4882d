-- Links by which the broadcaster's site sends a viewer to their pages.
CREATE TABLE IF NOT EXISTS links (
    hash TEXT PRIMARY KEY,
    viewer TEXT NOT NULL REFERENCES viewers (key) ON DELETE CASCADE,
    expires DOUBLE PRECISION NOT NULL
);
CREATE INDEX IF NOT EXISTS links_by_viewer ON links (viewer);
CREATE INDEX IF NOT EXISTS links_by_expiry ON links (expires);

-- The code that pairs a tracker. A viewer has one at most, so asking again cancels the one before.
CREATE TABLE IF NOT EXISTS pairing_codes (
    viewer TEXT PRIMARY KEY REFERENCES viewers (key) ON DELETE CASCADE,
    hash TEXT NOT NULL UNIQUE,
    expires DOUBLE PRECISION NOT NULL
);
