import random
import signal
import subprocess
import sys

import pytest

from geo_svc.divisions.table import divisions
from geo_svc.gazetteer.importing import import_files
from geo_svc.gazetteer.store import open_gazetteer
from tests.geo_svc.conftest import STREETS
from xunlu.database import Storage
from xunlu.errors import InvalidInputError, UnavailableError
from xunlu.v1.geo_pb2 import Datum

GUILIN = divisions()["450300"]
NEW_ROAD = ({"name": "新建路"}, [[110.29, 25.28], [110.30, 25.28]])


def test_ways_join_and_towns_stay_apart(gazetteer):
    found = gazetteer.named(["解放东路", "人民路"], GUILIN)
    assert [road.geometry.geom_type for road in found["解放东路"]] == ["LineString"]
    assert {road.divisions[0].name for road in found["人民路"]} == {"秀峰区", "阳朔县"}


def test_importing_again_changes_nothing(gazetteer, geojson):
    before = gazetteer.named(["解放东路"], GUILIN)
    [report] = import_files(gazetteer, [geojson(name="moved/roads.geojson")])
    assert report.places == gazetteer.count() == 8
    assert gazetteer.named(["解放东路"], GUILIN) == before


def test_a_new_version_replaces_the_old(gazetteer, geojson):
    [before] = gazetteer.files()
    [report] = import_files(gazetteer, [geojson([*STREETS[:-1], NEW_ROAD])])
    assert (report.id, report.replaced_places) == (before.id, 8)
    assert set(gazetteer.named(["桂林北", "新建路"], GUILIN)) == {"新建路"}
    assert "桂林北" not in [entry.name for entry in gazetteer.around(GUILIN.bounds, 18, 10)]


def test_another_file_of_the_same_name_loses_nothing(gazetteer, geojson):
    [report] = import_files(gazetteer, [geojson([STREETS[2], NEW_ROAD])])
    assert (report.replaced_places, len(gazetteer.files()), gazetteer.count()) == (0, 2, 9)
    with pytest.raises(InvalidInputError, match=report.id):
        gazetteer.remove("roads.geojson")
    assert gazetteer.remove(report.id).places == 2
    assert set(gazetteer.named(["中山中路", "新建路"], GUILIN)) == {"中山中路"}


def test_the_same_file_in_another_datum_moves_its_places(gazetteer, geojson):
    [before] = gazetteer.named(["桂林北"], GUILIN)["桂林北"]
    [report] = import_files(gazetteer, [geojson()], Datum.DATUM_BD09)
    [after] = gazetteer.named(["桂林北"], GUILIN)["桂林北"]
    assert (report.replaced_places, report.datum, gazetteer.count()) == (8, Datum.DATUM_BD09, 8)
    assert 0.005 < before.geometry.distance(after.geometry) < 0.02


def test_overlapping_extracts_give_one_road_drawn_once(gazetteer, geojson):
    points = [[110.3 + step / 100, 25.3] for step in range(4)]
    rounded = [[lon, lat + 1e-6] for lon, lat in points]
    west = geojson([({"name": "长街"}, points[:3])], "west.geojson")
    east = geojson([({"name": "長街"}, rounded[1:])], "east.geojson")
    import_files(gazetteer, [west, east])
    [road] = gazetteer.named(["长街"], GUILIN)["长街"]
    assert road.geometry.length == pytest.approx(0.03)
    gazetteer.remove("west.geojson")
    [road] = gazetteer.named(["长街"], GUILIN)["长街"]
    assert road.geometry.bounds[::2] == pytest.approx((110.31, 110.33))


@pytest.mark.parametrize("seed", range(5))
def test_the_places_do_not_depend_on_how_ways_are_split_among_files(tmp_path, geojson, seed):
    chance = random.Random(seed)
    starts = [(110.2 + chance.random() / 5, 25.2 + chance.random() / 5) for _ in range(60)]
    ways = [({"name": chance.choice("甲乙") + "路"}, [[x, y], [x + 0.01, y]]) for x, y in starts]
    with (
        open_gazetteer(Storage(tmp_path / "one")) as one,
        open_gazetteer(Storage(tmp_path / "many")) as many,
    ):
        import_files(one, [geojson(ways[:40])])
        for start in (0, 40, 20):
            import_files(many, [geojson(ways[start : start + 20], f"{start}.geojson")])
        many.remove("40.geojson")
        ids = [
            sorted(road.id for road in each.around(GUILIN.bounds, 18, 99)) for each in (one, many)
        ]
    assert ids[0] == ids[1] != []


@pytest.mark.parametrize(
    ("tags", "degrees_apart", "places"),
    [
        ({"highway": "bus_stop"}, 0.001, 1),
        ({"highway": "bus_stop"}, 0.012, 2),
        ({"railway": "station"}, 0.006, 1),
        ({"railway": "station"}, 0.1, 2),
    ],
)
def test_near_stops_of_one_name_merge(gazetteer, geojson, tags, degrees_apart, places):
    rows = [
        ({"name": "十字街", **tags}, [110.29, 25.28]),
        ({"name": "十字街站", **tags}, [110.29 + degrees_apart, 25.28]),
    ]
    import_files(gazetteer, [geojson(rows, "stops.geojson")])
    assert len(gazetteer.named(["十字街站"], GUILIN)["十字街站"]) == places


def test_an_expressway_is_found_under_its_built_in_names(gazetteer, geojson):
    road = ({"ref": "G72", "highway": "motorway"}, [[110.2, 25.2], [110.4, 25.4]])
    import_files(gazetteer, [geojson([road], "g72.geojson")])
    keys = {"G72", "泉南高速", "泉州至南宁高速"}
    assert set(gazetteer.named(keys, GUILIN)) == keys


def test_stations_and_stray_ends_are_not_a_citys_roads(gazetteer, geojson):
    stations = [({"name": f"{n}号站"}, [109.41 + n / 100, 24.32]) for n in range(5)]  # in 柳州市
    strays = [({"name": f"{n}号路"}, [[109.41, 24.32], [109.42, 24.32]]) for n in range(3)]
    streets = [({"name": f"{n}号街"}, NEW_ROAD[1]) for n in range(200)]
    import_files(gazetteer, [geojson(stations + strays + streets, "wide.geojson")])
    codes = ("450300", "450302", "450321", "450200")
    assert [gazetteer.has_roads(divisions()[code]) for code in codes] == [True, True, False, False]


@pytest.mark.parametrize("checks", [0, 1])
def test_readers_see_nothing_of_an_import_that_is_cancelled(gazetteer, geojson, checks):
    counts = []

    def is_wanted():
        counts.append(gazetteer.count())
        return len(counts) <= checks

    with pytest.raises(UnavailableError, match="cancelled"):
        import_files(gazetteer, [geojson([*STREETS, NEW_ROAD])], is_wanted=is_wanted)
    assert {*counts, gazetteer.count()} == {8}


KILLED_IMPORT = """
import signal, sys
from pathlib import Path
from geo_svc.gazetteer import editing, importing, store
from xunlu.database import Storage
from xunlu.files import ReceivedFile

editing.Editor.finish_file = lambda *_: signal.raise_signal(signal.SIGKILL)
with store.open_gazetteer(Storage(Path(sys.argv[1]), sys.argv[3])) as gazetteer:
    importing.import_files(gazetteer, [ReceivedFile("roads.geojson", Path(sys.argv[2]))])
"""


def test_a_killed_import_leaves_the_earlier_version(tmp_path, storage, database_url, geojson):
    with open_gazetteer(storage) as gazetteer:
        before = import_files(gazetteer, [geojson()])
    newer = geojson([*STREETS, NEW_ROAD])
    killed = subprocess.run(
        [sys.executable, "-c", KILLED_IMPORT, tmp_path, newer.path, database_url], check=False
    )
    with open_gazetteer(storage) as gazetteer:
        assert (killed.returncode, gazetteer.files()) == (-signal.SIGKILL, before)
        assert set(gazetteer.named(["解放东路", "新建路"], GUILIN)) == {"解放东路"}
        assert import_files(gazetteer, [newer])[0].places == 9


def test_another_citys_file_of_the_same_name_is_kept_beside_it(gazetteer, geojson):
    rows = [({"name": "长安路"}, [[108.94, 34.22], [108.94, 34.23]]), ({}, [108.94, 34.22])]
    [report] = import_files(gazetteer, [geojson(rows)])
    assert (report.cities, dict(report.skipped)) == (["西安市"], {"unnamed": 1})
    assert gazetteer.count() == 9


def test_an_import_outlasts_a_restart(tmp_path, geojson):
    with open_gazetteer(Storage(tmp_path)) as gazetteer:
        import_files(gazetteer, [geojson([NEW_ROAD])])
    with open_gazetteer(Storage(tmp_path)) as gazetteer:
        assert set(gazetteer.named(["新建路"], GUILIN)) == {"新建路"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ([({"name": "某站"}, [25.28, 110.29])], "swapped"),
        ([({"name": "某站"}, [12277000, 2910000])], "projected"),
        ([({"name": "某站"}, [139.7, 35.7])], "1 outside_china"),
        ([({"title": "某站"}, [110.29, 25.28])], "1 unnamed"),
        (b'{"type": "FeatureCollection", "features": [{"ty', "cut short"),
    ],
)
def test_a_wrong_file_names_its_cause_and_changes_nothing(gazetteer, geojson, content, cause):
    wrong = geojson(content if isinstance(content, list) else [], "wrong.geojson")
    if isinstance(content, bytes):
        wrong.path.write_bytes(content)
    with pytest.raises(InvalidInputError, match=rf"wrong\.geojson: .*{cause}"):
        import_files(gazetteer, [geojson([NEW_ROAD]), wrong])
    assert gazetteer.count() == 8
