import pytest
from hypothesis import given
from hypothesis import strategies as st

from xunlu.errors import InvalidInputError
from xunlu.paging import page
from xunlu.v1.route_pb2 import ListRoutesRequest


@given(st.sets(st.text(min_size=1)), st.integers(1, 5))
def test_pages_give_each_item_once_though_those_given_are_removed(names, size):
    left, seen, request = set(names), [], ListRoutesRequest(page_size=size)
    while True:
        some, request.page_token = page(left, str, request)
        assert len(some) <= size
        seen += some
        left -= set(some[:1])
        if not request.page_token:
            break
    assert seen == sorted(names)


def test_a_request_for_no_page_gets_all_in_their_own_order():
    assert page(["b", "a"], str, ListRoutesRequest()) == (["b", "a"], "")


@pytest.mark.parametrize(
    ("asked", "cause"),
    [({"page_size": -1}, "negative"), ({"page_token": "10-abc"}, "not from this list")],
)
def test_a_bad_request_is_refused(asked, cause):
    with pytest.raises(InvalidInputError, match=cause):
        page(["a"], str, ListRoutesRequest(**asked))
