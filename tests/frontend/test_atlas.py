"""The map in Chromium. Tiles are answered by the test, and never leave the browser."""

import json
import math
import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from frontend.service import serve
from xunlu.datum import from_wgs84
from xunlu.v1.geo_pb2 import DATUM_GCJ02
from xunlu.v1.index_pb2 import PutTetradsRequest, WithdrawTetradsRequest
from xunlu.v1.tetrad_pb2 import Tetrad

MARKUP = "<img src=x onerror=alert(1)>"
SPOT = {"name": "某站", "lon": 116.39, "lat": 39.9, "precision": "PRECISION_POINT"}
SEAT = {
    "name": "东城区",
    "lon": 116.41,
    "lat": 39.93,
    "precision": "PRECISION_COUNTY",
    "kind": "KIND_DIVISION",
    "divisions": [{"adcode": "110101", "name": "东城区"}],
    "box": {"west": 116.37, "south": 39.86, "east": 116.45, "north": 39.97},
}
OURS = "?source=map.example&when=any"


def line(lat, **rest):
    geometry = {"type": "LineString", "coordinates": [[116.38, lat], [116.4, lat]]}
    box = {"west": 116.38, "south": lat, "east": 116.4, "north": lat}
    shape = {"lat": lat, "geometry": json.dumps(geometry), "box": box}
    return SPOT | shape | {"precision": "PRECISION_SECTION"} | rest


@pytest.fixture
def notices(client):
    """Index a notice for each list of places, the first being the newest."""
    ids = []

    def index(*places):
        for number, own in enumerate(places):
            ids.append(f"map{number}")
            tetrad = Tetrad(
                id=ids[-1],
                topic={"title": f"{MARKUP}{number}", "url": f"https://map.example/{number}"},
                context={"published": {"seconds": 10**9 - number}},
                location={"places": [{"role": "ROLE_AFFECTED"} | each for each in own]},
            )
            request = PutTetradsRequest(entries=[{"tetrad": tetrad}])
            assert not client.index.PutTetrads(request).refusals

    yield index
    client.index.WithdrawTetrads(WithdrawTetradsRequest(ids=ids))


@pytest.fixture(scope="module")
def tiled(settings):
    with serve(replace(settings, street_tiles="osm tianditu amap", tianditu_key="k")) as address:
        yield f"http://{address}/"


def tile(route):
    route.fulfill(body='<svg xmlns="http://www.w3.org/2000/svg"/>', content_type="image/svg+xml")


def parameter(page, name):
    return parse_qs(urlsplit(page.evaluate("location.href")).query)[name][0]


def test_matches_past_the_page_are_drawn_and_a_pile_lists_them(page, site, notices):
    notices(*[[SPOT]] * 23, [line(39.905)], [])
    page.goto(site + OURS)
    expect(page.locator("#map .cluster")).to_have_text("23")
    expect(page.locator("#map .rank")).to_have_count(0)
    expect(page.locator("#map .shape[data-mark=map23]")).to_be_attached()
    expect(page.locator("#map-notes")).to_contain_text("1 条没有位置")
    page.locator("#map .cluster").press("Enter")
    expect(page.locator(".pile li")).to_have_count(23)
    expect(page.locator(".pile li button").first).to_be_focused()
    page.locator(".pile li button", has_text=f"{MARKUP}22").press("Enter")
    expect(page.locator("#map .chosen")).to_have_attribute("data-mark", "map22")
    assert parameter(page, "id") == "map22"
    expect(page.locator("#map img")).to_have_count(0)


def test_a_district_is_never_a_pin_and_is_told_of_when_its_seat_is_out_of_view(page, site, notices):
    notices(*[[SEAT]] * 22)
    page.goto(site + OURS)
    expect(page.locator("#map .label")).to_contain_text("东城区某处")
    expect(page.locator("#map .pin, #map .dot")).to_have_count(0)
    page.goto(f"{site}{OURS}&map=39.87,116.39,17")
    page.locator("#map-notes .total").click()
    expect(page.locator(".pile li")).to_have_count(22)


def test_the_open_notice_is_lit_with_its_detour(page, site, notices):
    notices([line(39.9), line(39.902, role="ROLE_DETOUR")], [line(39.904)])
    page.goto(f"{site}{OURS}&map=39.902,116.39,15")
    page.locator("#map .rank[data-mark=map1]").hover()
    expect(page.locator("#map .shape.lit")).to_have_attribute("data-mark", "map1")
    box = page.locator("#map .casing.kind-section[data-mark=map0]").bounding_box()
    on_line = box["x"] + box["width"] / 4, box["y"] + box["height"] / 2
    page.mouse.move(*on_line)
    expect(page.locator(".leaflet-tooltip")).to_contain_text(f"{MARKUP}0")
    page.mouse.click(*on_line)
    expect(page.locator("#map .shape.chosen")).to_have_count(2)
    expect(page.locator("#map .shape.detour")).not_to_have_css("stroke-dasharray", "none")
    expect(page.locator("#panel [data-notice=map0]")).to_have_attribute("aria-current", "true")


def test_a_closure_is_never_hidden_by_a_milder_line(page, site):
    page.goto(site + "?view=sources")
    shape = {"type": "LineString", "coordinates": [[110, 25], [111, 25]]}
    facts = {"kind": "section", "at": [25, 110.5], "box": [[25, 110], [25, 111]]}
    features = [
        {"type": "Feature", "geometry": shape, "properties": facts | {"id": tone, "tone": tone}}
        for tone in ("limited", "closed", "other")
    ]
    expect(page).to_have_url(re.compile("map="))
    page.evaluate("(features) => xunlu.map.show({ features })", features)
    expect(page.locator("#map .shape").last).to_have_attribute("data-mark", "closed")


def test_the_address_holds_the_view_and_back_restores_it(page, site):
    page.goto(site + "?when=any&map=30,120,9")
    page.get_by_role("button", name="放大").press("Enter")
    expect(page).to_have_url(re.compile(r"map=[\d.,]+,10"))
    page.locator("#q").fill("柳州市")
    page.locator("#q").press("Enter")
    expect(page).to_have_url(re.compile(r"map=2[\d.]+,109"))
    page.go_back()
    expect(page.locator("#map-notes")).to_contain_text("视野之外")
    assert page.evaluate("xunlu.map.ready.then((map) => map.getZoom())") == 10


def test_a_map_without_its_notices_says_so(page, site):
    page.route("**/marks.json*", lambda route: route.fulfill(status=503))
    page.goto(site + "?when=any&lang=en")
    expect(page.locator("#map-warnings")).to_contain_text("does not mean clear roads")
    with page.expect_request("**/marks.json*"):
        page.locator("#map-warnings").get_by_text("Try again").click()


@pytest.mark.parametrize("fault", ["refused", "silent"])
def test_failing_tiles_are_told_and_the_others_offered(page, tiled, fault):
    unanswered = []
    page.route("https://*.tianditu.gov.cn/**", tile)
    page.route(
        "https://*.openstreetmap.org/**",
        lambda route: route.abort() if fault == "refused" else unanswered.append(route),
    )
    page.goto(tiled, wait_until="domcontentloaded")
    page.locator("#map-warnings").get_by_text("天地图").click()
    for route in unanswered:
        route.abort()
    expect(page.locator(".leaflet-tile-loaded[src*=cva_w]").first).to_be_visible()
    expect(page.locator("#map-warnings")).to_be_empty()
    assert parameter(page, "layer") == "tianditu"
    page.goto(tiled)
    expect(page.locator("#layers")).to_have_value("tianditu")


def test_without_street_tiles_no_others_are_asked_for(page, settings):
    with serve(replace(settings, street_tiles="none", satellite_tiles="esri")) as address:
        page.goto(f"http://{address}/?when=any")
        expect(page.locator("#layers")).to_have_value("none")
        expect(page.locator(".leaflet-tile")).to_have_count(0)


def test_on_amap_marks_are_shifted_and_what_the_map_gives_is_not(page, tiled, notices):
    notices([SPOT])
    page.route(re.compile("^https://"), tile)
    page.goto(f"{tiled}{OURS}&map=39.9,116.39,17")
    expect(page.locator("#map .pin")).to_be_attached()
    page.locator("#layers").select_option("amap")
    ((lon, lat),) = from_wgs84(np.array([[116.39, 39.9]]), DATUM_GCJ02)
    x = (lon / 360 + 0.5) * 2**17
    y = (0.5 - math.asinh(math.tan(math.radians(lat))) / math.tau) * 2**17
    under = page.locator(f".leaflet-tile-loaded[src$='x={int(x)}&y={int(y)}&z=17']").bounding_box()
    pin = page.locator("#map .pin").evaluate("(pin) => pin.getBoundingClientRect().toJSON()")
    expected = (under["x"] + x % 1 * 256, under["y"] + y % 1 * 256)
    assert (pin["x"], pin["y"]) == pytest.approx(expected, abs=1.5)

    page.evaluate("xunlu.map.ready.then((m) => void m.on('click', (e) => (window.at = e.latlng)))")
    page.mouse.click(*expected)
    assert page.evaluate("[at.lng, at.lat]") == pytest.approx([116.39, 39.9], abs=3e-5)
    page.locator("#search-here").click()
    west, south, east, north = map(float, parameter(page, "area").split(","))
    assert [(west + east) / 2, (south + north) / 2] == pytest.approx([116.39, 39.9], abs=5e-5)
