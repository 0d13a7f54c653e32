import pytest

from nlp_svc.dictionary import Dictionary
from xunlu.errors import InvalidInputError

WORDS = "# 本市用語\n潮汐車道 20 nz\n\n綠波帶 n\n公交專用道\t5\n漓江東線\n道路封閉 0\nPark Ride 3\n"
TAGS = {"潮汐车道": "nz", "绿波带": "n", "公交专用道": "", "漓江东线": "", "PARK RIDE": ""}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5"])
def test_a_file_as_people_save_it(tmp_path, encoding, newline):
    path = tmp_path / "words.txt"
    path.write_text(WORDS, encoding=encoding, newline=newline)
    assert Dictionary.load(path).tags == TAGS


@pytest.mark.parametrize("line", ["潮汐 车道", "绿波带 -3", "绿波带 n 3", "绿波带 3 n 常用", "……"])
def test_a_bad_line_is_named(tmp_path, line):
    path = tmp_path / "words.txt"
    path.write_text(f"漓江东线\n\n{line}\n", encoding="utf-8")
    with pytest.raises(InvalidInputError, match=r"words\.txt:3: expected one word"):
        Dictionary.load(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InvalidInputError, match=r"words\.txt: No such file"):
        Dictionary.load(tmp_path / "words.txt")


@pytest.mark.parametrize(
    "top", ["词语;词频;词性\n", "本市用语表\n;;\nWord;Freq;Tag\n", "sep=;\n"], ids=repr
)
def test_a_spreadsheets_title_and_header_are_no_words(tmp_path, top):
    path = tmp_path / "words.csv"
    path.write_text(f"{top}潮汐车道;20;nz\n频率;;\n", encoding="gbk")
    assert Dictionary.load(path).tags == {"潮汐车道": "nz", "频率": ""}
