import sqlalchemy as sa

from xunlu.database import Store, take_write_lock

TABLES = sa.MetaData()
ROADS = sa.Table(
    "roads",
    TABLES,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("name", sa.Text, index=True),
)
STORE = Store("roads", "a folder?/roads.db", TABLES)


def test_rows_outlast_the_process(storage):
    with storage.open(STORE) as engine, storage.lock("a") as check, engine.begin() as connection:
        take_write_lock(connection, "b")
        check()
        connection.execute(ROADS.insert().values(name="滨\0江路"))
        connection.execute(ROADS.insert().values(number=2**40))
    with storage.open(STORE) as engine, engine.connect() as connection:
        assert connection.scalar(sa.select(ROADS.c.name).where(ROADS.c.number == 1)) == "滨\0江路"
