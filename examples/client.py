"""Push a notice, search for it, then follow the stream of changes until Ctrl-C.

It uses the stack on the data directory, or the services at XUNLU_INDEX_ADDRESS and the like.
"""

import time
from contextlib import suppress
from datetime import datetime

import xunlu
from xunlu.errors import UnavailableError
from xunlu.v1.crawler_pb2 import PushDocumentsRequest
from xunlu.v1.document_pb2 import Document
from xunlu.v1.index_pb2 import (
    Filter,
    GetIndexStatsRequest,
    Interval,
    SearchRequest,
    WatchChangesRequest,
)

notice = Document(
    id="example",
    text="2026年3月5日至20日，每日22:00至次日6:00，桂林市解放东路封闭施工，请绕行东华路。",
)
night = Interval(start=datetime.fromisoformat("2026-03-05T23:00+08:00"))

with suppress(KeyboardInterrupt), xunlu.connect() as client:
    since = WatchChangesRequest(after=client.index.GetIndexStats(GetIndexStatsRequest()).sequence)

    # A push is safe to repeat: the same id replaces, and the same content changes nothing.
    for outcome in client.crawler.PushDocuments(PushDocumentsRequest(documents=[notice])).outcomes:
        print("pushed", outcome.id, outcome.refusal.message or "and searchable")

    request = SearchRequest(query="封闭", filter=Filter(in_force=night), page_size=100)
    while True:
        page = client.index.Search(request)
        for hit in page.hits:
            print("found", hit.tetrad.id, hit.tetrad.location.city)
        if not page.next_page_token:
            break
        request.page_token = page.next_page_token

    # The last sequence number and its history are all that it takes to carry on, with any replica.
    while True:
        with suppress(UnavailableError):
            for news in client.index.WatchChanges(since):
                for change in news.changes:
                    verb = "withdrawn" if change.withdrawn else "stored"
                    print(verb, change.entry.tetrad.id, flush=True)
                    since = WatchChangesRequest(after=change.sequence, history=news.history)
        time.sleep(1)
