"""Reads what a notice says into its tetrad: names, then periods, then the impacts that tie them."""

import re
from collections.abc import Sequence
from datetime import date, datetime, time

from nlp_svc.category import categorise
from nlp_svc.impacts import Statement, end_recounted, find_statements, read_impacts
from nlp_svc.names import Passage
from nlp_svc.names.mentions import LINES, Reference, read_mentions
from nlp_svc.periods import find_signature, find_times
from xunlu.text import fold
from xunlu.times import CHINA
from xunlu.v1 import tetrad_pb2 as pb

_STATED_GRADES = {
    "快速路": pb.GRADE_URBAN_EXPRESSWAY,
    "主干": pb.GRADE_ARTERIAL,
    "主要道路": pb.GRADE_ARTERIAL,
    "次干": pb.GRADE_SECONDARY,
    "支路": pb.GRADE_LOCAL,
}
# 解放东路是桂林市主要道路之一, 道路等级为城市次干路
_STATED_GRADE = re.compile(rf"[是为属][^,。;\n]{{0,16}}?({'|'.join(_STATED_GRADES)})")
_NUMBERED = re.compile(r"[\d一二三四五六七八九十]\Z")
_LETTERED = re.compile(r"[A-Za-z]")
_ATTACHMENT = re.compile(r"附[件表录:]")
_SENTENCE = re.compile(r"[^。\n]{0,200}")


def read_notice(tetrad: pb.Tetrad, title: Passage, text: Passage) -> None:
    """Fill in the mentions, impacts, category, grade and lines.

    `context.published` anchors relative dates. If it is unset, the signature's date is used.
    """
    context = tetrad.context
    signature = _read_signature(context, text)
    published = (
        context.published.ToDatetime(CHINA).date() if context.HasField("published") else None
    )
    mentions, (in_title, in_text) = read_mentions(title, text)

    statements = [
        *_statements(title, in_title, published, None),
        *_statements(text, in_text, published, signature),
    ]
    impacts = read_impacts(statements, mentions)

    affected = [index for impact in impacts for index in impact.mentions]
    affected = affected or _subjects(title, in_title) or _subjects(text, in_text)
    for index in affected:
        mentions[index].role = pb.ROLE_AFFECTED
    for index in (index for impact in impacts for index in impact.detours):
        mentions[index].role = mentions[index].role or pb.ROLE_DETOUR
    for mention in mentions:
        mention.role = mention.role or pb.ROLE_LANDMARK

    context.mentions.extend(mentions)
    context.impacts.extend(impacts)
    end_recounted(context, text.folded)
    tetrad.topic.category = categorise(title, text)
    tetrad.topic.grade = _grade([mentions[index] for index in affected], text)
    tetrad.topic.lines.extend(dict.fromkeys(_line_name(m) for m in mentions if m.kind in LINES))


def _line_name(line: pb.Mention) -> str:
    """Give back the ending that a list writes only once: 1、5、12路 holds 1路 and 5路."""
    name = fold(line.text)
    if _NUMBERED.search(name):
        metro_ending = "线" if _LETTERED.search(name) else "号线"
        return line.text + ("路" if line.kind == pb.KIND_BUS_LINE else metro_ending)
    return line.text + "线" if name.endswith("号") else line.text


def _read_signature(context: pb.Context, text: Passage) -> tuple[int, int] | None:
    """Date an undated notice by its signature, and return the stretch whose dates are no periods.

    That runs from the signature to an attachment, or else to the end.
    """
    signature = find_signature(text.folded)
    if signature is None:
        return None
    if not context.HasField("published"):
        context.published.FromDatetime(datetime.combine(signature.day, time(), CHINA))
        context.published_span.CopyFrom(text.span(signature.start, signature.end))
    attachment = _ATTACHMENT.search(text.folded, signature.end)
    return signature.start, attachment.start() if attachment else len(text.folded)


def _statements(
    passage: Passage,
    references: Sequence[Reference],
    published: date | None,
    skipped: tuple[int, int] | None,
) -> list[Statement]:
    if not passage.folded:
        return []
    masked = passage.masked()
    if skipped:
        start, end = skipped
        masked = masked[:start].ljust(end, "\n") + masked[end:] if masked[end:] else masked[:start]
    times = find_times(masked, published, in_title=passage.in_title)
    return find_statements(passage, references, times)


def _subjects(passage: Passage, references: Sequence[Reference]) -> list[int]:
    """Where nothing happens to any road, the subject is what the first naming sentence names."""
    free = [reference for reference in references if not reference.role]
    sentence = _SENTENCE.match(passage.folded, free[0].start) if free else None
    return [found.mention for found in free if sentence and found.start < sentence.end()]


def _grade(affected: Sequence[pb.Mention], text: Passage) -> pb.Grade.ValueType:
    road = next((mention for mention in affected if mention.kind == pb.KIND_ROAD), None)
    if road is None:
        return pb.GRADE_UNSPECIFIED
    if road.grade != pb.GRADE_EXPRESSWAY and not road.route_number:
        for span in road.spans:
            sentence = None if span.in_title else _SENTENCE.match(text.folded, span.end)
            if sentence and (stated := _STATED_GRADE.search(sentence[0])):
                return _STATED_GRADES[stated[1]]
    return road.grade
