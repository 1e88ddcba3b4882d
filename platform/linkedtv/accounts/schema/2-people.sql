-- Those who sign in with a password.
CREATE TABLE IF NOT EXISTS people (
    name TEXT PRIMARY KEY,
    password_hash TEXT NOT NULL,
    role TEXT NOT NULL,
    viewer TEXT REFERENCES viewers (key) ON DELETE CASCADE,
    created DOUBLE PRECISION NOT NULL
);
CREATE INDEX IF NOT EXISTS people_by_viewer ON people (viewer);

CREATE TABLE IF NOT EXISTS sign_ins (
    token TEXT PRIMARY KEY REFERENCES tokens (id) ON DELETE CASCADE,
    person TEXT NOT NULL REFERENCES people (name) ON DELETE CASCADE
);
CREATE INDEX IF NOT EXISTS sign_ins_by_person ON sign_ins (person);

-- Digests of revoked tokens' and replaced passwords' hashes, which a restore must not bring back.
CREATE TABLE IF NOT EXISTS retired_secrets (hash TEXT PRIMARY KEY);
