"""Pages of a list. A token names the last item given, so a change between calls skips no other."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from xunlu.errors import InvalidInputError
from xunlu.limits import MAX_BATCH_ITEMS

_Item = TypeVar("_Item")


class Paged(Protocol):
    page_size: int
    page_token: str


def page_size(asked: int, default: int) -> int:
    """The size of a page. One over the limit is cut down to it."""
    if asked < 0:
        raise InvalidInputError("page_size cannot be negative.")
    return min(asked or default, MAX_BATCH_ITEMS)


def page(
    items: Iterable[_Item], key: Callable[[_Item], str], request: Paged
) -> tuple[list[_Item], str]:
    """A page in the order of the keys, and the next page's token. Unpaged, all as they come."""
    if not (request.page_size or request.page_token):
        return list(items), ""
    try:
        after = bytes.fromhex(request.page_token).decode()
    except ValueError:
        raise InvalidInputError("The page token is not from this list. Start with none.") from None
    rest = sorted((item for item in items if key(item) > after), key=key)
    size = page_size(request.page_size, MAX_BATCH_ITEMS)
    return rest[:size], key(rest[size - 1]).encode().hex() if len(rest) > size else ""
