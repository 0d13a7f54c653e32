import random
from types import SimpleNamespace

from hypothesis import example, given
from hypothesis import strategies as st

from index_svc.source.rows import MOST_SHRINKING, to_entry, to_row
from xunlu.v1.index_pb2 import Entry

PROSE = " ".join(random.Random(1).choices([chr(0x4E00 + n) * 2 for n in range(300)], k=400))


def entry_of(text):
    return Entry(tetrad={"topic": {"title": "通告", "text": text}}, terms={"text": text})


@given(st.text())
@example(PROSE)
@example("封闭 " * 10_000)
def test_a_row_gives_back_its_entry_and_bounds_its_size(text):
    row = to_row(entry_of(text), "")
    assert to_entry(SimpleNamespace(**row)) == entry_of(text)
    assert len(text.encode()) <= MOST_SHRINKING * len(row["text_terms"])


def test_terms_are_stored_in_less_room():
    assert len(to_row(entry_of(PROSE), "")["text_terms"]) < len(PROSE.encode())
