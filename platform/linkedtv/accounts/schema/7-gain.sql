-- The context that InBeat's players announce once, and that then holds for the viewer's later events.
CREATE TABLE IF NOT EXISTS carried_context (
    viewer TEXT NOT NULL REFERENCES viewers (key) ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    time DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (viewer, name)
);
