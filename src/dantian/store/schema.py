"""The tables of the present format, which docs/file-format.md describes."""

import sqlite3

APPLICATION_ID = int.from_bytes(b"DANT")
FORMAT = 3

_TABLES = """
CREATE TABLE IF NOT EXISTS meta (key TEXT PRIMARY KEY, value NOT NULL);
CREATE TABLE records (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, section TEXT NOT NULL,
    name TEXT NOT NULL, body TEXT NOT NULL, revision INTEGER NOT NULL
);
CREATE TABLE gone (id TEXT PRIMARY KEY, section TEXT NOT NULL, name TEXT NOT NULL, shown TEXT);
CREATE TABLE log (
    id INTEGER PRIMARY KEY, parent INTEGER NOT NULL, back INTEGER NOT NULL,
    origin INTEGER NOT NULL, told INTEGER NOT NULL, status TEXT NOT NULL, ticket TEXT,
    asks TEXT, base INTEGER, body NOT NULL, facts BLOB NOT NULL,
    replaces TEXT, own_facts BLOB
);
CREATE INDEX log_origin ON log (origin);
CREATE UNIQUE INDEX log_ticket ON log (ticket) WHERE ticket IS NOT NULL;
CREATE INDEX log_asks ON log (asks) WHERE asks IS NOT NULL;
CREATE TABLE heard (origin INTEGER, who TEXT, PRIMARY KEY (origin, who)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS redo (depth INTEGER PRIMARY KEY, entry INTEGER NOT NULL);
CREATE TABLE IF NOT EXISTS seals (
    id INTEGER PRIMARY KEY, secret TEXT NOT NULL, phrase TEXT, drawn INTEGER NOT NULL,
    revealed INTEGER NOT NULL, entry INTEGER NOT NULL
);
CREATE TABLE IF NOT EXISTS sealed_dice (
    seal INTEGER NOT NULL, counter INTEGER NOT NULL, phrase TEXT NOT NULL,
    sides INTEGER NOT NULL, face INTEGER NOT NULL, PRIMARY KEY (seal, counter)
);
CREATE VIRTUAL TABLE words USING fts5 (
    gm, players, content='', columnsize=0, detail=column, tokenize=ascii
);
CREATE TABLE letters (nonce TEXT NOT NULL UNIQUE, message INTEGER UNIQUE, body TEXT NOT NULL);
CREATE TABLE links (token TEXT PRIMARY KEY, seat TEXT NOT NULL UNIQUE)
"""


def create(db: sqlite3.Connection) -> None:
    """Make the tables. Those that have not changed since an earlier format may be there already."""
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT}")
    for statement in _TABLES.split(";"):
        db.execute(statement)
