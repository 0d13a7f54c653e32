"""What is asked, in the same words of a call, a command and the page."""

import json

from benchmarks.wide.inputs import CITY
from xunlu.v1.route_pb2 import Route
from xunlu.v1.tetrad_pb2 import Box

QUERIES = ("封闭", "施工", "交通管制", "路", "高速公路", "上海 封闭", "中山路", '"半幅封闭"', "G4")
PREFIXES = ("j", "长", "jing", "中山")
ROADS = ("长安街", "京港澳高速", "北三环")
NOTICE = f"因道路施工，今晚22时至次日5时，{CITY}长安街（东单至建国门）封闭，请绕行前门东大街。"
LON, LAT = 116.4, 39.91
LINE = json.dumps({"type": "LineString", "coordinates": [[116.2, 39.85], [LON, LAT], [116.6, 40]]})
ROUTE = Route(name="0", roads=ROADS, city=CITY, geometry=LINE)

_MAP_PIXELS = 1_200


def view(zoom: int) -> Box:
    """What a map shows around the middle of `CITY`."""
    half = _MAP_PIXELS / 2 * 360 / (256 << zoom)
    return Box(west=LON - half, south=LAT - half / 2, east=LON + half, north=LAT + half / 2)
