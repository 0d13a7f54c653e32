"""The tables of the source database."""

import sqlalchemy as sa

TABLES = sa.MetaData()
# No backup carries this, so a restored database is never taken for the one it replaced.
IDENTITY = sa.Table(
    "identity", TABLES, sa.Column("value", sa.Text, primary_key=True), info={"transient": True}
)
# The long columns come last, so that SQLite reads the others without passing over them.
TETRADS = sa.Table(
    "tetrads",
    TABLES,
    sa.Column("number", sa.Integer, primary_key=True),  # what engines know a tetrad by
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("sequence", sa.BigInteger, nullable=False, unique=True),
    sa.Column("withdrawn", sa.Boolean, nullable=False, index=True),
    sa.Column("digest", sa.LargeBinary, nullable=False),
    sa.Column("wording", sa.LargeBinary, nullable=False),  # a digest of the title and text alone
    sa.Column("published", sa.BigInteger),  # Unix seconds, like the next two
    sa.Column("learned", sa.Double, nullable=False),  # when it was first stored
    sa.Column("revised", sa.Double, index=True),  # when it was last reworded or withdrawn
    sa.Column("outline", sa.LargeBinary, nullable=False),  # the tetrad without its text
    sa.Column("place_terms", sa.LargeBinary, nullable=False),
    sa.Column("title_terms", sa.LargeBinary, nullable=False),
    sa.Column("text_terms", sa.LargeBinary, nullable=False),  # rows.py may compress them
    sa.Column("text", sa.LargeBinary, nullable=False),
    sa.Index("ix_tetrads_news", "learned", "published"),
)

# amendments/links.py keeps this: what each tetrad that is not withdrawn says of each road.
STRETCHES = sa.Table(
    "stretches",
    TABLES,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("road", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("amends", sa.Boolean, nullable=False),  # whether it extends or lifts anything there
    sa.Column("stretches", sa.LargeBinary, nullable=False),
    sa.Column("links", sa.LargeBinary),  # those that its outline carries for this road
    sa.Index("ix_stretches_road", "road", "amends"),
)

# reposts/links.py keeps these three. They know only of tetrads that are not withdrawn.
COPIES = sa.Table(
    "copies",
    TABLES,
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("variant", sa.BigInteger, nullable=False, index=True),
    sa.Column("seniority", sa.BigInteger, nullable=False),
)
VARIANTS = sa.Table(
    "variants",
    TABLES,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("family", sa.BigInteger, nullable=False, index=True),
    sa.Column("copies", sa.Integer, nullable=False),
    sa.Column("notice", sa.BigInteger, index=True),  # null while the notice has one copy
    sa.Column("relinked", sa.BigInteger, nullable=False, index=True),  # when `notice` last changed
    sa.Column("likeness", sa.LargeBinary, nullable=False),  # empty until it is first compared
)
FAMILIES = sa.Table(
    "families",
    TABLES,
    sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("variants", sa.Integer, nullable=False),
)
