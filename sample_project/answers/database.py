"""The SQLite schema."""

import sqlite3

SCHEMA = """
CREATE TABLE IF NOT EXISTS questions (
    id INTEGER PRIMARY KEY,
    asker TEXT NOT NULL,
    text TEXT NOT NULL,
    answer TEXT,
    notified INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS outbox (
    id INTEGER PRIMARY KEY,
    question_id INTEGER NOT NULL REFERENCES questions DEFERRABLE INITIALLY DEFERRED
);
CREATE TABLE IF NOT EXISTS recordings (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'uploaded',
    transcript TEXT
);
CREATE TABLE IF NOT EXISTS attendees (
    id INTEGER PRIMARY KEY,
    event TEXT NOT NULL,
    address TEXT NOT NULL,
    UNIQUE (event, address)
);
"""


def connect(path: str) -> sqlite3.Connection:
    db = sqlite3.connect(path)
    db.execute("PRAGMA foreign_keys = ON")
    db.executescript(SCHEMA)
    return db
