import pytest

from xunlu.errors import InvalidInputError
from xunlu.lengths import parse_length
from xunlu.seeds import BadSeed, full_address, read_seeds
from xunlu.starters import starters

A, B = "http://a.example/", "https://b.example/list?x=1,2"


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("a.example/", A),
        (f" {B} ", B),
        ("127.0.0.1:8000", "http://127.0.0.1:8000"),
        ("localhost:80/a", "http://localhost:80/a"),
        ("HTTP://intranet/", "HTTP://intranet/"),
        ("a.example/go?to=http://b.example", "http://a.example/go?to=http://b.example"),
    ],
)
def test_an_address_needs_no_scheme(typed, address):
    assert full_address(typed) == address


@pytest.mark.parametrize(
    "typed", ["", "桂林", "ftp://a.example", "http://", "me@a.example", "a.example:99999", "a b.cn"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(InvalidInputError, match="not an http or https address"):
        full_address(typed)


@pytest.mark.parametrize("typed", ["30", "soon", "-5m", "5 weeks", ""])
def test_an_interval_needs_a_number_and_a_unit(typed):
    with pytest.raises(InvalidInputError, match="such as 30m"):
        parse_length(typed)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"# 交通局的网站\n{A} 桂林  # 首页\n\n{B}\n",
        f"a.example/,桂林\r\n{B}\r\n",
        f'City,URL\n桂林,{A}\n,"{B}"\n',
        f"网站清单\n城市;网址\n桂林;{A}\n;#停用\n;{B}\n",
        f"链接\t地区\n{A}\t桂林\n{B}\t\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text, encoding):
    path = tmp_path / "seeds"
    path.write_bytes(text.encode(encoding))
    assert [(seed.url, seed.city) for seed in read_seeds(path)] == [(A, "桂林"), (B, "")]


def test_bad_rows_have_their_lines_and_the_others_go_in(tmp_path):
    path = tmp_path / "seeds.csv"
    path.write_text(
        f"city,adcode,url,every,owner\n吉林,220000,{A},2h,厅\n桂林,,待定,,\n桂林,,,,\n,,{A},2,\n"
    )
    good, *bad = read_seeds(path)
    assert good[:4] == (A, "220000", "厅", 7200)
    assert all(isinstance(row, BadSeed) for row in bad)
    assert [row.origin for row in bad] == [f"{path}:{line}" for line in (3, 4, 5)]


@pytest.mark.parametrize("content", [b"", b"city,site name\nGuilin,bureau\n", b"\x89PNG\0\xff\xfe"])
def test_a_file_of_something_else_names_itself(tmp_path, content):
    path = tmp_path / "other.csv"
    path.write_bytes(content)
    with pytest.raises(InvalidInputError, match=r"other\.csv"):
        read_seeds(path)


def test_starters_are_distinct_and_well_formed():
    urls = [starter.url for starter in starters()]
    assert list(map(full_address, urls)) == urls
    assert len(set(urls)) == len(urls) > 50
