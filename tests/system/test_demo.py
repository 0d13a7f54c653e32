"""The paper's system from end to end: five processes crawl, read, place, index, search and map."""

import psycopg
import pytest

from xunlu.demo import serve_site

MAIN_ROADS = ["包茂高速公路", "解放东路", "中山中路"]
STACKS = {
    "default": {},
    "whoosh and jieba": {"XUNLU_ENGINE": "whoosh", "XUNLU_SEGMENTER": "jieba"},
}


@pytest.fixture(scope="module", params=STACKS)
def demo(request, command_on, tmp_path_factory):
    xunlu = command_on(tmp_path_factory.mktemp("demo"), **STACKS[request.param])
    with xunlu.running("demo", "--port", "0") as process:
        xunlu.url = process.url
        yield xunlu


@pytest.mark.parametrize("ranking", ["bm25", "classic"])
def test_the_papers_query_finds_its_three_roads(demo, ranking):
    hits = demo.search("桂林市主要道路", "--ranking", ranking)
    assert set(MAIN_ROADS) == {tetrad["context"]["mentions"][0]["text"] for tetrad in hits[:3]}


def test_the_papers_sentence_keeps_its_names_whole(demo, tmp_path):
    path = tmp_path / "sentence.jsonl"
    path.write_text('{"text": "桂林的主要高速公路有桂柳高速公路和两江国际机场高速公路。"}')
    (analysis,) = demo.records("analyze", path)
    assert {"桂柳高速公路", "两江国际机场高速公路"} <= set(analysis["tokens"])


def test_only_traffic_articles_are_indexed_and_all_lie_in_guilin(demo):
    tetrads = demo.records("export")
    assert len(tetrads) > 30
    assert {tetrad["location"]["city"] for tetrad in tetrads} == {"桂林市"}
    assert not any("\ufffd" in tetrad["topic"]["text"] for tetrad in tetrads)
    assert demo.search('"交通银行"') == []
    assert 5 < len(demo.search("--in-force", "now", "--limit", "100")) < len(tetrads)


def test_the_page_shows_the_results_and_says_they_are_samples(demo, browser):
    page = browser.new_page()
    page.goto(f"{demo.url}?q=桂林市主要道路")
    for road in MAIN_ROADS:
        page.get_by_text(road).first.wait_for()
    assert "虚构" in page.inner_text("body")
    assert page.locator(".roadless").count() == 0
    page.close()


def test_a_repost_is_listed_under_its_notice(demo, browser):
    (response,) = demo.records("search", "解放东路 雨污 第三十九条", "--json")
    (hit,) = response["hits"]
    (repost,) = hit["reposts"]
    assert f"also at {repost['url']}" in demo("search", "解放东路 雨污 第三十九条").stdout
    page = browser.new_page()
    page.goto(f"{demo.url}?q=解放东路 雨污 第三十九条")
    page.locator(".hit .reposts summary").click()
    assert repost["title"] in page.inner_text(".hit .reposts")
    page.locator(".hit .title").click()
    assert page.locator(".detail .reposts a").get_attribute("href") == repost["url"]
    page.close()


def test_an_area_and_an_offset_are_placed(demo):
    (area,) = demo.search("灯会")[0]["location"]["places"]
    assert (area["precision"], len(area["edges"])) == ("PRECISION_AREA", 4)
    spot = demo.search("乐群路 检查井")[0]["location"]["places"][0]
    assert (spot["lon"], spot["lat"]) == pytest.approx((110.2899, 25.2842), abs=2e-4)


def test_an_area_lies_beneath_the_lines_and_lets_clicks_through(demo, browser):
    page = browser.new_page()
    page.goto(f"{demo.url}?q=灯会 OR 雨污")
    page.locator(".shape.kind-area").wait_for(state="attached")
    assert "kind-area" in page.locator(".shape").first.get_attribute("class")
    style = page.locator(".casing.kind-area").evaluate("it => getComputedStyle(it).pointerEvents")
    assert style == "stroke"
    page.close()


def test_samples_stay_out_of_real_data(xunlu, notices):
    xunlu("import", notices)
    with xunlu.running("demo", "--port", "0"):
        assert len(xunlu.records("export")) == 2


def test_a_second_demo_does_not_double_the_samples(xunlu):
    counts = []
    for _ in range(2):
        with xunlu.running("demo", "--port", "0"):
            counts.append(len(xunlu.records("export")))
    assert counts[0] == counts[1] > 0


def test_crawl_needs_leave_to_reach_a_private_address(xunlu):
    with serve_site() as site:
        assert "--allow-private" in xunlu("crawl", site, status=1).stderr
        options = ["--allow-private", "--delay", "0", "--strategy", "breadth-first"]
        assert xunlu("crawl", site, "--max-pages", "20", *options).stdout.startswith("20 read")


@pytest.mark.cluster
def test_the_samples_stay_out_of_a_cluster(command_on, postgres, tmp_path):
    url = postgres.new_database()
    with command_on(tmp_path / "data", XUNLU_DATABASE_URL=url).running("demo", "--port", "0"):
        assert command_on(tmp_path / "data").search("桂林市主要道路")
    with psycopg.connect(url) as database:
        assert not database.execute("SELECT FROM pg_tables WHERE schemaname ~ 'xunlu'").fetchall()
