"""A source's name, times and reasons in the reader's words."""

import time
from typing import Any

from dash import html
from google.protobuf.timestamp_pb2 import Timestamp

from frontend.guards import link_host
from frontend.words import listed, phrases, say
from xunlu.lengths import round_length
from xunlu.times import CHINA
from xunlu.v1 import crawler_pb2 as pb
from xunlu.v1.document_pb2 import Refusal

_TONES = {
    pb.CONDITION_GOOD: "open",
    pb.CONDITION_PARTIAL: "limited",
    pb.CONDITION_STALE: "limited",
    pb.CONDITION_BLOCKED: "closed",
    pb.CONDITION_DOWN: "closed",
}


def name(source: pb.Source) -> str:
    return source.name or source.crawl.seeds[0].partition("://")[2].removesuffix("/")


def host(source: pb.Source) -> str:
    return link_host(source.crawl.seeds[0])


def badge(source: pb.Source) -> html.Span:
    condition = source.health.condition
    tone = _TONES.get(condition, "other")
    return html.Span(say(pb.Condition.Name(condition)), className=f"badge {tone}")


def freshness(source: pb.Source) -> str:
    read = source.health.last_success
    return say("source_read", ago=relative(read)) if read.seconds else say("source_never_read")


def duration(seconds: float) -> str:
    count, unit = round_length(seconds)
    return say(f"source_{unit}", count=count)


def relative(moment: Timestamp) -> str:
    if not moment.seconds:
        return say("source_never")
    passed = time.time() - moment.seconds
    if passed < 0:
        return say("source_ahead", duration=duration(-passed))
    return say("source_ago", duration=duration(passed)) if passed >= 60 else say("source_just_now")


def moment(when: Timestamp) -> str:
    exact = phrases().moment(when.ToDatetime(CHINA)) if when.seconds else ""
    return listed([relative(when), exact], "dot")


def reason(key: str) -> str:
    return _known(f"reason_{key}") or key


def advice(key: str) -> str:
    return _known(f"reason_{key}_advice")


def explanation(refusal: Refusal) -> list[Any]:
    """What to do, and the crawler's own message, which has the particulars."""
    message = html.Code(refusal.message, lang="en")
    if not (plain := advice(refusal.reason)):
        return [message]
    return [html.P(plain), html.Details([html.Summary(say("source_message")), message])]


def _known(key: str) -> str:
    """A newer crawler may have reasons that this page has no words for."""
    try:
        return say(key)
    except KeyError:
        return ""
