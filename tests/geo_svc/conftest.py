"""A made-up street grid in central Guilin, and tetrads to place on it."""

import json

import pytest

from geo_svc.gazetteer.importing import import_files
from geo_svc.gazetteer.store import open_gazetteer
from xunlu.files import ReceivedFile
from xunlu.v1.tetrad_pb2 import Mention, Role, Span, Tetrad

STREETS = [
    ({"name": "解放东路", "highway": "primary"}, [[110.288, 25.281], [110.293, 25.281]]),
    ({"name": "解放东路", "highway": "primary"}, [[110.293, 25.281], [110.297, 25.281]]),
    ({"name": "中山中路", "highway": "trunk"}, [[110.290, 25.279], [110.290, 25.284]]),
    ({"name": "滨江路", "highway": "secondary"}, [[110.296, 25.279], [110.296, 25.2808]]),
    ({"name": "东华路", "highway": "residential"}, [[110.291, 25.283], [110.295, 25.283]]),
    ({"name": "人民路"}, [[110.291, 25.280], [110.294, 25.280]]),
    ({"name": "人民路"}, [[110.490, 24.780], [110.494, 24.780]]),  # in 阳朔县
    ({"name": "包茂高速公路", "highway": "motorway", "ref": "G65"}, [[110.4, 25.2], [110.6, 24.0]]),
    ({"name": "桂林北", "railway": "station"}, [110.299, 25.332]),
]


@pytest.fixture
def geojson(tmp_path):
    """Write (properties, coordinates) pairs as a file, by default the street grid."""

    def write(rows=STREETS, name="roads.geojson", encoding="utf-8"):
        features = [
            {
                "type": "Feature",
                "properties": properties,
                "geometry": {
                    "type": "LineString" if isinstance(points[0], list) else "Point",
                    "coordinates": points,
                },
            }
            for properties, points in rows
        ]
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        collection = {"type": "FeatureCollection", "features": features}
        path.write_text(json.dumps(collection, ensure_ascii=False), encoding=encoding)
        return ReceivedFile(str(path), path)

    return write


@pytest.fixture
def gazetteer(storage, geojson):
    with open_gazetteer(storage) as opened:
        import_files(opened, [geojson()])
        yield opened


@pytest.fixture(scope="session")
def tetrad():
    """Build a tetrad. Each mention is a name, or a dict of `Mention` fields."""

    def build(text, *mentions, title="", hint=""):
        built = Tetrad(topic={"title": title, "text": text}, location={"city_hint": hint})
        for mention in mentions:
            fields = {"text": mention} if isinstance(mention, str) else mention
            start = text.index(fields["text"])
            span = Span(start=start, end=start + len(fields["text"]))
            built.context.mentions.append(
                Mention(**{"role": Role.ROLE_AFFECTED, **fields}, spans=[span])
            )
        return built

    return build
