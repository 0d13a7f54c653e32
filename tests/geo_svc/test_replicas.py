"""Two geo services on one PostgreSQL, each with a data directory of its own."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from geo_svc.service import serve
from xunlu.client import Client
from xunlu.files import send_files
from xunlu.settings import Settings
from xunlu.v1 import geo_pb2 as pb
from xunlu.v1.tetrad_pb2 import Precision

pytestmark = pytest.mark.cluster


@pytest.fixture
def replicas(tmp_path, postgres):
    url = postgres.new_database()
    with ExitStack() as stack:

        def start(name):
            settings = Settings(data_dir=str(tmp_path / name), database_url=url, geo_port=0)
            return stack.enter_context(Client({"geo": stack.enter_context(serve(settings))})).geo

        yield start("one"), start("other")


def send(geo, file):
    requests = (pb.ImportGazetteerRequest(chunk=chunk) for chunk in send_files([file.path]))
    return geo.ImportGazetteer(requests).files[0]


def test_an_import_and_a_removal_reach_the_other_replica_at_once(replicas, geojson, tetrad):
    one, other = replicas
    request = pb.LocateRequest(tetrads=[tetrad("解放东路封闭", "解放东路", hint="桂林")])

    def is_on_a_road():
        return other.Locate(request).locations[0].places[0].precision == Precision.PRECISION_ROAD

    assert not is_on_a_road()
    file = send(one, geojson())
    assert is_on_a_road()
    one.RemoveGazetteerFile(pb.RemoveGazetteerFileRequest(file=file.id))
    assert not is_on_a_road()


def test_what_a_replica_has_worked_out_does_not_outlast_an_import(replicas, geojson):
    one, other = replicas
    request = pb.SearchPlacesRequest(query="解放东路", city="桂林")
    send(one, geojson())
    before = len(other.SearchPlaces(request).places[0].crossings)
    send(one, geojson([({"name": "新建路"}, [[110.292, 25.2805], [110.292, 25.282]])], "new.json"))
    assert len(other.SearchPlaces(request).places[0].crossings) == before + 1


def test_imports_at_once_hold_each_place_once(replicas, geojson):
    files = [geojson(name=f"{number}.geojson") for number in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(send, replicas * 2, files))
    for geo in replicas:
        assert len(geo.ListGazetteerFiles(pb.ListGazetteerFilesRequest()).files) == 4
        assert geo.GetGazetteerStats(pb.GetGazetteerStatsRequest()).places == 8
