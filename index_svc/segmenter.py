"""The words of a query's runs of text, as nlp_svc cuts them."""

import time
from collections.abc import Callable, Sequence

from xunlu.client import Client
from xunlu.v1.nlp_pb2 import SegmentRequest, Word

Segmenter = Callable[[Sequence[str]], Sequence[Sequence[Word]]]
"""Cuts each of some texts into words."""

REMEMBERED_SECONDS = 60.0
"""So soon a new dictionary in nlp_svc is heeded."""
REMEMBERED_CHARACTERS = 30_000


class NlpSegmenter:
    """Remembers its answers for a while: the call is a quarter of a search, and words recur."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._forget()

    def __call__(self, texts: Sequence[str]) -> list[Sequence[Word]]:
        if time.monotonic() > self._until or self._characters > REMEMBERED_CHARACTERS:
            self._forget()
        known = self._known  # another thread may forget meanwhile
        if new := [text for text in texts if text not in known]:
            answers = self._client.nlp.Segment(SegmentRequest(texts=new)).segmentations
            known.update(zip(new, (each.words for each in answers), strict=True))
            self._characters += sum(map(len, new))
        return [known[text] for text in texts]

    def _forget(self) -> None:
        self._known: dict[str, Sequence[Word]] = {}
        self._characters = 0
        self._until = time.monotonic() + REMEMBERED_SECONDS
