import sqlite3
from contextlib import closing
from pathlib import Path

from flask import g

PATH = Path(__file__).with_name("plants.db")
SCHEMA = """
create table if not exists users (id integer primary key, name text unique, password text);
create table if not exists plants (id integer primary key, owner integer, name text, every_days integer, watered text);
"""


def init():
    with closing(sqlite3.connect(PATH)) as connection:
        connection.executescript(SCHEMA)


def get():
    if "db" not in g:
        g.db = sqlite3.connect(PATH)
        g.db.row_factory = sqlite3.Row
    return g.db


def close(_error):
    if "db" in g:
        g.pop("db").close()


def write(sql, *values):
    with get() as connection:
        return connection.execute(sql, values)
