-- These tables stay empty while the graph is in the embedded store.

-- The updates of a change that a store has not finished. Store -1 stands for those that go to every store.
CREATE TABLE IF NOT EXISTS journal (
    store INTEGER NOT NULL,
    change TEXT NOT NULL,
    updates TEXT NOT NULL, -- A JSON array.
    PRIMARY KEY (store, change)
);

-- How often each shared graph has been written, so that other processes know when to catch up.
CREATE TABLE IF NOT EXISTS graph_writes (graph TEXT PRIMARY KEY, count BIGINT NOT NULL);

-- By the viewer's IRI, and with no foreign key, since the row must outlast an erasure that is under way.
CREATE TABLE IF NOT EXISTS backlog (
    viewer TEXT PRIMARY KEY,
    revision TEXT NOT NULL,
    items TEXT NOT NULL, -- The IRIs of those that changed since the profile was stored, each followed by a space.
    due DOUBLE PRECISION -- NULL while the stored profile is current.
);
CREATE INDEX IF NOT EXISTS backlog_by_due ON backlog (due) WHERE due IS NOT NULL;

-- What a viewer's player has lately shown, where the tracker may reach another process than the player.
CREATE TABLE IF NOT EXISTS rooms (
    viewer TEXT PRIMARY KEY REFERENCES viewers (key) ON DELETE CASCADE,
    state TEXT NOT NULL, -- A JSON object.
    used DOUBLE PRECISION NOT NULL
);
