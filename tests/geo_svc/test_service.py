"""Every call, over real gRPC and beside the real nlp_svc."""

import pytest

from geo_svc.service import serve
from nlp_svc.service import serve as serve_nlp
from xunlu.client import Client
from xunlu.errors import InvalidInputError, NotFoundError
from xunlu.files import send_files
from xunlu.settings import Settings
from xunlu.v1 import geo_pb2 as pb
from xunlu.v1.tetrad_pb2 import Box, Precision, Tetrad


@pytest.fixture(scope="module")
def nlp_address(tmp_path_factory):
    with serve_nlp(Settings(data_dir=str(tmp_path_factory.mktemp("nlp")), nlp_port=0)) as address:
        yield address


@pytest.fixture
def geo(tmp_path, database_url, nlp_address, geojson):
    settings = Settings(
        data_dir=str(tmp_path), database_url=database_url, geo_port=0, nlp_address=nlp_address
    )
    with serve(settings) as address, Client({"geo": address}) as client:
        chunks = send_files([geojson().path])
        client.geo.ImportGazetteer(pb.ImportGazetteerRequest(chunk=chunk) for chunk in chunks)
        yield client.geo


def test_stats(geo):
    stats = geo.GetGazetteerStats(pb.GetGazetteerStatsRequest())
    assert (stats.divisions, stats.places) == (3253, 8)


def test_locate_answers_in_order_and_keeps_the_hint(geo, tetrad):
    tetrads = [tetrad("昆山封路", hint="桂林"), Tetrad(), tetrad("封路", hint="火星")]
    locations = geo.Locate(pb.LocateRequest(tetrads=tetrads)).locations
    assert [(each.city, each.city_hint, len(each.places)) for each in locations] == [
        ("苏州市", "桂林", 1),
        ("", "", 0),
        ("", "火星", 0),
    ]


@pytest.mark.parametrize(
    ("text", "city", "name", "precision"),
    [
        ("桂林市解放东路", "", "解放东路", "ROAD"),
        ("解放东路（中山中路至滨江路段）封闭，请绕行东华路", "桂林", "解放东路", "SECTION"),
        ("中山中路与解放东路交叉口", "桂林", "中山中路", "JUNCTION"),
        ("桂林北", "", "桂林北", "POINT"),
        ("阳朔", "", "阳朔县", "COUNTY"),
        ("广西", "", "广西壮族自治区", "PROVINCE"),
    ],
)
def test_geocode(geo, text, city, name, precision):
    place = geo.Geocode(pb.GeocodeRequest(text=text, city=city)).location.places[0]
    assert (place.name, Precision.Name(place.precision)) == (name, f"PRECISION_{precision}")


@pytest.mark.parametrize(
    ("text", "city", "cause"),
    [(" ", "", "no text"), ("路" * 10_001, "", "limit"), ("人民路", "火星", "one city")],
    ids=["empty", "long", "city"],
)
def test_geocode_refuses(geo, text, city, cause):
    with pytest.raises(InvalidInputError, match=cause):
        geo.Geocode(pb.GeocodeRequest(text=text, city=city))


@pytest.mark.parametrize(
    ("lon", "lat", "names"),
    [(110.2925, 25.2808, ["解放东路", "人民路", "秀峰区"]), (2.35, 48.85, [])],
)
def test_reverse_geocode(geo, lon, lat, names):
    location = geo.ReverseGeocode(pb.ReverseGeocodeRequest(lon=lon, lat=lat)).location
    assert [place.name for place in location.places] == names


def test_reverse_geocode_refuses_swapped_coordinates(geo):
    with pytest.raises(InvalidInputError, match="latitude"):
        geo.ReverseGeocode(pb.ReverseGeocodeRequest(lon=25.28, lat=110.29))


def test_list_features(geo):
    box = Box(west=110.29, south=25.32, east=110.31, north=25.34)
    places = geo.ListFeatures(pb.ListFeaturesRequest(box=box, zoom=15)).places
    assert {"叠彩区", "桂林北"} <= {place.name for place in places}


def test_a_suggestion_leads_to_its_road_and_crossings(geo):
    [suggested] = geo.SuggestPlaces(pb.SuggestPlacesRequest(prefix="jfdl", city="桂林")).places
    road = geo.GetPlace(pb.GetPlaceRequest(id=suggested.id))
    assert (suggested.geometry, road.place.name) == ("", "解放东路")
    assert [(each.name, round(each.lon, 4)) for each in road.crossings] == [
        ("中山中路", 110.29),
        ("滨江路", 110.296),
    ]


def test_a_division_comes_with_its_boundary(geo):
    place = geo.GetPlace(pb.GetPlaceRequest(id="450321")).place
    assert [each.name for each in place.divisions] == ["广西壮族自治区", "桂林市", "阳朔县"]
    assert "Polygon" in place.geometry
    with pytest.raises(NotFoundError):
        geo.GetPlace(pb.GetPlaceRequest(id="999999"))


def test_removing_a_file_leaves_its_city_without_roads(geo):
    asked = pb.ListCitiesWithoutRoadsRequest(cities=["柳州", "火星", "广西", "450300", "柳州市"])
    assert geo.ListCitiesWithoutRoads(asked).cities == ["柳州市"]
    [file] = geo.ListGazetteerFiles(pb.ListGazetteerFilesRequest()).files
    assert geo.RemoveGazetteerFile(pb.RemoveGazetteerFileRequest(file=file.name)).file == file
    assert geo.ListCitiesWithoutRoads(asked).cities == ["柳州市", "桂林市"]
    with pytest.raises(NotFoundError):
        geo.RemoveGazetteerFile(pb.RemoveGazetteerFileRequest(file=file.id))


def test_an_import_of_nothing_is_refused(geo):
    with pytest.raises(InvalidInputError, match="No file"):
        geo.ImportGazetteer(iter([]))
