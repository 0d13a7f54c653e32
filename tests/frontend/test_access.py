"""Who may write, asked of the real server."""

import re
import time
from urllib.parse import urlsplit

import httpx
import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from benchmarks.cluster.stack import reserved_port
from frontend import access
from frontend.service import serve
from tests.frontend.bureau import TEXT, Bureau, remove_all, sources
from xunlu.v1.index_pb2 import GetIndexStatsRequest
from xunlu.v1.route_pb2 import ListRoutesRequest

TOKEN = "a-token-for-writing-0123456789"
READ_TOKEN = "a-token-for-reading-0123456789"
FORGET = {"action": "forget", "name": "no such route"}
ALLOWED, REFUSED = 404, 403


@pytest.fixture
def bureau(serve_http, client):
    yield Bureau(serve_http)
    remove_all(client)


@pytest.fixture(scope="module")
def locked(settings):
    with serve(replace(settings, token=TOKEN, read_token=READ_TOKEN)) as address:
        yield f"http://{address}/"


def post(site, path, headers=None, **body):
    """With all the headers of the page's own requests, which anyone can copy."""
    own = {"Origin": site[:-1], "Sec-Fetch-Site": "same-origin", "Xunlu-Language": "en"}
    sent = {name: value for name, value in (own | (headers or {})).items() if value}
    return httpx.post(site + path, headers=sent, trust_env=False, **body)


def command(site, fields, headers=None):
    """As assets/sources.js does."""
    outputs = {"sources-outcome": "children", "sources-refresh": "data"}
    body = {
        "output": "..sources-outcome.children...sources-refresh.data..",
        "outputs": [{"id": id_, "property": name} for id_, name in outputs.items()],
        "inputs": [{"id": "sources-command", "property": "data", "value": {"fields": fields}}],
        "changedPropIds": ["sources-command.data"],
    }
    return post(site, "_dash-update-component", headers, json=body).text


def forget(site, headers=None):
    return post(site, "routes", headers, data=FORGET)


def cookie_of(site):
    signed_in = post(site, "session", data={"token": TOKEN})
    return {"Cookie": signed_in.headers["Set-Cookie"].partition(";")[0]}


@pytest.mark.parametrize("where", ["site", "tunnel", "locked"])
@pytest.mark.parametrize("key", ["", "Bearer", f"Bearer {READ_TOKEN}", "Bearer 寻".encode()])
def test_no_change_is_taken_without_the_key(request, client, bureau, where, key):
    def stored():
        routes = client.index.ListRoutes(ListRoutesRequest())
        return sources(client), routes, client.index.GetIndexStats(GetIndexStatsRequest()).sequence

    site, headers = request.getfixturevalue(where), {"Authorization": key}
    id_ = bureau.add(client, "/", "交通局")
    before = stored()
    for fields in [
        {"action": "add", "url": f"{bureau.url}/more/", "allow_private": True},
        {"action": "paste", "text": f"{bureau.url}/1.html", "allow_private": True},
        {"action": "paste", "text": TEXT},
        {"action": "undo", "notice": "works"},
        *({"action": action, "source": id_} for action in ("visit", "stop", "remove")),
    ]:
        assert "Read-only" in command(site, fields, headers)
    assert post(site, "routes", headers, data={"name": "a", "roads": "G65"}).status_code == REFUSED
    assert stored() == before
    assert not bureau.paths


def test_the_door_gives_the_key_to_the_page_alone(site, tunnel):
    door = forget(site).headers[access.DOOR_HEADER]
    for origin in ("", "null", tunnel[:-1], f"http://rebound.example:{urlsplit(site).port}"):
        assert post(door, "", {"Origin": origin}).status_code == REFUSED
    for name in ("127.0.0.1", "localhost"):
        key = post(door, "", {"Origin": f"http://{name}:{urlsplit(site).port}"}).text
        assert forget(site, {"Authorization": f"Bearer {key}"}).status_code == ALLOWED


@pytest.mark.parametrize(("token", "status"), [(READ_TOKEN, 200), ("a-guess", 400)])
def test_a_token_holder_may_ask_by_an_unknown_name(locked, token, status):
    headers = {"Host": "frontend:8050", "Authorization": f"Bearer {token}"}
    assert httpx.get(f"{locked}statusz", headers=headers, trust_env=False).status_code == status


def test_with_a_token_there_is_no_door(locked):
    assert access.DOOR_HEADER not in forget(locked).headers


def test_a_bearer_may_write_and_is_told_of_a_bad_command(locked, client, bureau):
    bearer = {"Authorization": f"Bearer {TOKEN}", "Origin": "", "Xunlu-Language": "en"}
    removal = {"action": "remove", "source": bureau.add(client, "/", "")}
    assert "Removed" in command(locked, removal, bearer)
    assert not sources(client)
    assert "not allowed" in command(locked, {"action": "follow"}, bearer)


def test_a_sign_in_holds_on_every_replica_with_that_token(locked, settings):
    cookie = cookie_of(locked)
    for token, status in [(TOKEN, ALLOWED), (TOKEN + "-new", REFUSED), ("", REFUSED)]:
        with serve(replace(settings, token=token)) as address:
            assert forget(f"http://{address}/", cookie).status_code == status


@pytest.mark.parametrize("foreign", [{"Xunlu-Language": ""}, {"Sec-Fetch-Site": "same-site"}])
def test_another_site_can_neither_use_nor_make_a_sign_in(locked, foreign):
    assert forget(locked, cookie_of(locked) | foreign).status_code == REFUSED
    assert post(locked, "session", foreign, data={"token": TOKEN}).status_code == REFUSED


def test_a_sign_in_cannot_be_forged_and_runs_out(locked, monkeypatch):
    cookie = cookie_of(locked)
    for forged in (cookie["Cookie"].replace("write", "wrote"), "xunlu=write", f"xunlu={TOKEN}"):
        assert forget(locked, {"Cookie": forged}).status_code == REFUSED
    later = int(time.time()) + access.SIGN_IN_SECONDS + 1
    monkeypatch.setattr(access.TimestampSigner, "get_timestamp", lambda _: later)
    assert forget(locked, cookie).status_code == REFUSED


def test_a_browser_signs_in_and_out_and_is_never_sent_a_token(page, locked, caplog):
    answers = []
    page.on("requestfinished", lambda request: answers.append(request.response()))
    page.goto(f"{locked}?view=sources&tool=paste&lang=en")
    page.get_by_text("Sign in to make changes").click()
    page.get_by_label("Token").fill(READ_TOKEN)
    page.keyboard.press("Enter")
    expect(page.locator("#sign-in [role=alert]")).to_contain_text("not the token")
    page.get_by_label("Token").fill(f"{TOKEN} ")
    page.keyboard.press("Enter")
    expect(page.locator("#sources textarea")).to_be_visible()
    assert page.evaluate("document.cookie") == ""
    seen = [page.url, page.content(), str(page.context.cookies()), caplog.text]
    seen += [answer.text() for answer in list(answers) if answer.status == 200]
    assert not re.search(f"{TOKEN}|{READ_TOKEN}", "".join(seen))
    page.get_by_text("Sign out").click()
    expect(page.locator("#sign-in")).to_be_visible()
    assert not page.context.cookies()


def test_an_open_page_may_still_write_after_a_restart(page, settings):
    with reserved_port() as port:
        with serve(replace(settings, frontend_port=port)) as address:
            page.goto(f"http://{address}/?view=sources&tool=paste&lang=en")
            page.fill("#sources textarea", TEXT)
            page.fill("[name=published]", "no day")
        with serve(replace(settings, frontend_port=port)):
            page.keyboard.press("Enter")
            expect(page.locator("#sources-outcome")).to_contain_text("Write it as")


def test_a_tunnel_with_the_same_port_number_is_read_only(page, site):
    """At its far end the address is the page's own, but nothing listens on the door's port."""
    page.route(forget(site).headers[access.DOOR_HEADER], lambda knock: knock.abort())
    page.goto(f"{site}?view=sources&tool=paste&lang=en")
    expect(page.locator("#sources")).to_contain_text("Read-only")
    expect(page.locator("#sources form")).to_have_count(0)
