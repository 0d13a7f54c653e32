import pytest

from xunlu import joining
from xunlu.errors import ConflictError
from xunlu.settings import Settings

URL = "postgresql://me:hush@db/xunlu"


def join(own, stack):
    return joining.settled(Settings(**own), joining.terms(Settings(**stack)), {"index": "a:1"})


@pytest.mark.parametrize(("own", "stack"), [("", URL), (URL, ""), (URL, URL + "2")])
def test_a_stack_on_another_database_is_not_joined(own, stack):
    with pytest.raises(ConflictError, match="XUNLU_DATABASE_URL") as caught:
        join({"database_url": own}, {"database_url": stack})
    assert "hush" not in str(caught.value)


def test_another_login_to_one_database_is_no_difference():
    own = "postgresql://you@db:5432/xunlu?sslmode=require"
    assert join({"database_url": own}, {"database_url": URL}).database_url == own


def test_a_stack_with_another_index_is_not_joined():
    assert join({"index_address": "a:1"}, {})
    with pytest.raises(ConflictError, match="XUNLU_INDEX_ADDRESS"):
        join({"index_address": "b:1"}, {})


def test_asking_in_vain_for_an_engine_is_warned_of(caplog):
    join({}, {"engine": "whoosh"})
    assert not caplog.text
    join({"engine": "whoosh"}, {})
    assert "use tantivy" in caplog.text


@pytest.mark.parametrize(
    ("own", "token"), [({}, "stack"), ({"token": "own"}, "own"), ({"read_token": "own"}, "")]
)
def test_only_a_command_with_no_token_borrows_the_stacks(own, token):
    assert join(own, {"token": "stack"}).token == token
