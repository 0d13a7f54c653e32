"""The gazetteer's tables.

A part is what one file holds of a place. An entry is all the parts of a place, joined, so files
that overlap give it once, and taking one of them out leaves what the others hold.
"""

import sqlalchemy as sa

from xunlu.database import Store

TABLES = sa.MetaData()
STORE = Store("gazetteer", "geo/gazetteer.sqlite", TABLES)

FILES = sa.Table(
    "files",
    TABLES,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("digest", sa.Text, nullable=False),
    sa.Column("report", sa.LargeBinary, nullable=False, comment="a GazetteerFile"),
    sa.Column("streets", sa.JSON, nullable=False, comment="how many, by division code"),
)
PARTS = sa.Table(
    "parts",
    TABLES,
    sa.Column("file", sa.Integer, nullable=False),
    sa.Column("entry", sa.Integer, nullable=False, index=True),
    sa.Column("family", sa.Text, nullable=False),
    sa.Column("west", sa.Float, nullable=False),
    sa.Column("south", sa.Float, nullable=False),
    sa.Column("east", sa.Float, nullable=False),
    sa.Column("north", sa.Float, nullable=False),
    sa.Column("feature", sa.LargeBinary, nullable=False, comment="as `packing` writes it"),
    sa.Index("ix_parts_file", "file", "entry"),
    sa.Index("ix_parts_family", "family", "west", "south", "east", "north"),
)
ENTRIES = sa.Table(
    "entries",
    TABLES,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("id", sa.Text, nullable=False, index=True),
    sa.Column("adcodes", sa.Text, nullable=False),
    sa.Column("feature", sa.LargeBinary, nullable=False),
)
NAMES = sa.Table(
    "names",
    TABLES,
    sa.Column("city", sa.Text, primary_key=True),
    sa.Column("key", sa.Text, primary_key=True, comment="a name's key, or its pinyin"),
    sa.Column("entry", sa.Integer, primary_key=True, index=True),
    sa.Column("zoom", sa.Integer, nullable=False),
    sa.Index("ix_names_zoom", "zoom", "key"),
    sqlite_with_rowid=False,
)
LISTINGS = sa.Table(
    "listings",
    TABLES,
    sa.Column("adcode", sa.Text, primary_key=True, comment="of a smallest division"),
    sa.Column("kind", sa.Integer, primary_key=True),
    sa.Column("grade", sa.Integer, primary_key=True),
    sa.Column("entry", sa.Integer, primary_key=True, index=True),
    sa.Column("zoom", sa.Integer, nullable=False),
    sa.Column("length", sa.Float, nullable=False),
    sqlite_with_rowid=False,
)
CELLS = sa.Table(
    "cells",
    TABLES,
    sa.Column("zoom", sa.Integer, primary_key=True),
    sa.Column("x", sa.Integer, primary_key=True),
    sa.Column("y", sa.Integer, primary_key=True),
    sa.Column("entry", sa.Integer, primary_key=True, index=True),
    sa.Column("length", sa.Float, nullable=False),
    sqlite_with_rowid=False,
)
