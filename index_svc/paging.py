"""Which of a search's hits a page holds, and the token of the next."""

import zlib

from xunlu.errors import InvalidInputError
from xunlu.paging import page_size
from xunlu.v1.index_pb2 import SearchRequest

DEFAULT_HITS = 10


def page_of(request: SearchRequest) -> slice:
    """Which of all its hits a request asks for."""
    if request.skip < 0:
        raise InvalidInputError("skip cannot be negative.")
    start = request.skip
    if token := request.page_token:
        offset = token.partition("-")[0][:10]
        if not offset.isdecimal() or token != page_token(request, int(offset)):
            raise InvalidInputError("The page token is not from this search. Start with none.")
        start += int(offset)
    return slice(start, start + page_size(request.page_size, DEFAULT_HITS))


def page_token(request: SearchRequest, offset: int) -> str:
    search = SearchRequest(query=request.query, ranking=request.ranking, order=request.order)
    identity = search.SerializeToString() + request.filter.SerializeToString()
    return f"{offset}-{zlib.crc32(identity):08x}"
