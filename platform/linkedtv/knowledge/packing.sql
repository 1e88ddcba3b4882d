-- Packs the rows of one import, from the attached database `raw`, into a layer with one row for each
-- entity and each key. SQLite sorts on disk, so memory does not grow with the dumps.
-- The letters and numbers are the kinds and sources of layer.py.

CREATE TABLE names (key TEXT PRIMARY KEY, names TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO names
SELECT key, json_group_array(json_array(entity, source, lang, spelling, weight)) FROM raw.names GROUP BY key;

-- Signs of how well known each entity is. Every page has a label, so labels are none.
CREATE TABLE raw.counts AS
SELECT value AS entity, 'n' AS kind, count(*) AS value
FROM raw.facts WHERE kind = 'l' OR kind GLOB 'R*' GROUP BY 1
UNION ALL
SELECT entity, 'c', count(*) FROM raw.names WHERE source IN (2, 3) OR lang = 'de' GROUP BY 1
UNION ALL
SELECT entity, 'i', CAST(total(weight) AS INTEGER) FROM raw.names WHERE weight > 1 GROUP BY 1;

CREATE TABLE entities (id TEXT PRIMARY KEY, facts TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO entities
SELECT entity, json_group_array(json_array(kind, value))
FROM (SELECT * FROM raw.facts UNION ALL SELECT * FROM raw.counts) GROUP BY entity;

-- The labels of the best known entities: few enough to rank all that begin with one letter.
CREATE TABLE raw.famous (entity TEXT PRIMARY KEY, fame INTEGER) WITHOUT ROWID;
INSERT INTO raw.famous
SELECT entity, max(value * CASE kind WHEN 'i' THEN 1 WHEN 'n' THEN 3 ELSE 5 END)
FROM (SELECT * FROM raw.counts UNION ALL SELECT * FROM raw.facts WHERE kind = 'i')
GROUP BY entity ORDER BY 2 DESC LIMIT 60000;

CREATE TABLE prominent (key TEXT, entity TEXT, fame INTEGER, PRIMARY KEY (key, entity)) WITHOUT ROWID;
INSERT OR IGNORE INTO prominent
SELECT key, entity, fame FROM raw.names CROSS JOIN raw.famous USING (entity) WHERE source IN (0, 1)
UNION ALL
SELECT key_of_title(entity), entity, fame FROM raw.famous WHERE entity NOT GLOB 'Category:*'
ORDER BY 1, 2;

-- Words that mostly begin the names of people.
CREATE TABLE given_names (word TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO given_names
SELECT substr(entity, 1, instr(entity, '_') - 1) AS word FROM raw.facts
WHERE kind IN ('t', 'a') AND instr(entity, '_') > 2
GROUP BY word
HAVING count(*) >= 4 AND avg(
    value IN ('Person', 'Politician', 'OfficeHolder', 'Writer', 'Scientist', 'Athlete', 'Cricketer', 'Royalty')
    OR value GLOB '*Player' OR value GLOB '*Artist' OR value GLOB '*Person' OR value GLOB '*Manager'
) > 0.55;
