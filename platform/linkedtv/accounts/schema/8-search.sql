CREATE TABLE IF NOT EXISTS searches (
    id TEXT PRIMARY KEY,
    viewer TEXT NOT NULL REFERENCES viewers (key) ON DELETE CASCADE,
    words TEXT NOT NULL,
    concepts TEXT NOT NULL, -- A JSON array of IRIs.
    time DOUBLE PRECISION NOT NULL
);
CREATE INDEX IF NOT EXISTS searches_by_viewer ON searches (viewer, time);
CREATE INDEX IF NOT EXISTS searches_by_time ON searches (time);

CREATE TABLE IF NOT EXISTS media_preferences (
    viewer TEXT PRIMARY KEY REFERENCES viewers (key) ON DELETE CASCADE,
    preferences TEXT NOT NULL -- A JSON object.
);
