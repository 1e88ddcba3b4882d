CREATE TABLE IF NOT EXISTS scopes (
    viewer TEXT NOT NULL REFERENCES viewers (key) ON DELETE CASCADE,
    name TEXT NOT NULL,
    concepts TEXT NOT NULL, -- A JSON array of IRIs.
    PRIMARY KEY (viewer, name)
);

-- A group is no more than its memberships, so nothing of it outlasts the last member.
CREATE TABLE IF NOT EXISTS memberships (
    group_id TEXT NOT NULL,
    viewer TEXT NOT NULL REFERENCES viewers (key) ON DELETE CASCADE,
    name TEXT NOT NULL,
    joined DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (group_id, viewer)
);
CREATE INDEX IF NOT EXISTS memberships_by_viewer ON memberships (viewer);

CREATE TABLE IF NOT EXISTS invitations (
    hash TEXT PRIMARY KEY,
    group_id TEXT NOT NULL,
    viewer TEXT NOT NULL,
    expires DOUBLE PRECISION NOT NULL,
    FOREIGN KEY (group_id, viewer) REFERENCES memberships (group_id, viewer) ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS invitations_by_member ON invitations (group_id, viewer);

CREATE TABLE IF NOT EXISTS experiments (
    name TEXT PRIMARY KEY,
    arms TEXT NOT NULL, -- Strategies, with spaces between them.
    started DOUBLE PRECISION NOT NULL,
    stopped DOUBLE PRECISION
);
