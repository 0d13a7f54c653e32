"""Cuts sentences into clauses, and joins those that belong together into statements."""

import re
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from nlp_svc.impacts.effects import Cue, find_cues, is_promised
from nlp_svc.impacts.outline import Heading, Sentence, read_outline
from nlp_svc.impacts.statements import BESIDE_THE_POINT, MOST_CARRIED, Statement, Term
from nlp_svc.names import Passage
from nlp_svc.names.mentions import Reference
from nlp_svc.periods import Sense, TimePhrase
from xunlu.text import CELL_SEPARATOR
from xunlu.v1 import tetrad_pb2 as pb

_MOST_WORDS = 1_000  # of a statement, when it is searched for a wording

_TWO_RUNS = 4  # the fewest terms in which a shape can repeat
_NOT_OF_EVENTS = (Sense.REPORTED, Sense.BACKGROUND)

# 因6号线施工, 为缓解解放桥拥堵
_REASON = re.compile(r" ?(?:因|由于|受|为|随着|根据|按照|针对)")
_OPENER = re.compile(r",[^,]{2,6},\Z")
# A promised reopening states no effect until it has a date: 将于18日6时恢复通行.
_OPENS = re.compile(
    r"起?(?:正式|全线|全面)?(恢复(?:双向|正常)?(?:通[行车]|运[营行])|通车|开通)(?![前后时])"
)
# In 绕城高速改扩建工程封闭花山收费站 and 成功大道上的梧村隧道, the first name only says where.
_SETTING = re.compile(r"(?:改扩建|改造|扩建|大修)(?:工程|项目)|(?:沿线|上)的\ue000")
_TITLE_STOP = -2  # a title stands ahead of the text, and not next to its first sentence


def find_statements(
    passage: Passage, references: Sequence[Reference], times: Sequence[TimePhrase]
) -> list[Statement]:
    """Return the statements that hold a name, an effect or a time, in order."""
    masked = passage.masked()
    terms: list[Term] = [
        *[reference for reference in references if reference.role != pb.ROLE_LANDMARK],
        *find_cues(masked),
        *[phrase for phrase in times if phrase.sense not in _NOT_OF_EVENTS],
    ]
    terms.sort(key=attrgetter("start"), reverse=True)
    statements: list[Statement] = []
    for sentence in read_outline(masked) if terms else ():
        if terms[-1].start >= sentence.end:
            continue
        placed = sentence._replace(item=(), stop=_TITLE_STOP) if passage.in_title else sentence
        found = _clauses(passage, masked, placed, terms)
        if len(found) > 1:
            found = _join(_without_reasons(found))
        if found:
            found[0].start, found[-1].end = sentence.start, sentence.end
            if statements and _more_times(statements[-1], found[0]):
                statements[-1].times += [each._replace(listed=True) for each in found.pop(0).times]
            statements += found
        if not terms:
            break
    for statement in statements:
        statement.words = masked[statement.start : statement.end][:_MOST_WORDS]
        del statement.cues[MOST_CARRIED:], statement.times[MOST_CARRIED:]
    return statements


def _more_times(line: Statement, statement: Statement) -> bool:
    """The entries under one 管制时间 label are one list of times."""
    return (
        bool(line.times and statement.times)
        and line.sentence.heading is statement.sentence.heading is Heading.TIME
        and not (line.subjects or statement.subjects or statement.has_measure)
        and not statement.sentence.labelled
    )


def _clauses(
    passage: Passage, masked: str, sentence: Sentence, terms: list[Term]
) -> list[Statement]:
    """Take a sentence's terms off the stack, a clause or a cell at a time."""
    separator = CELL_SEPARATOR if sentence.columns else ","
    start, last = sentence.start, sentence.end
    columns = iter(sentence.columns)
    clauses = []
    while start < last and terms and terms[-1].start < last:
        end = masked.find(separator, start, last)
        end = last if end < 0 else end
        heading = next(columns, sentence.heading)
        taken = []
        while terms and terms[-1].start < end:
            taken.append(terms.pop())
        if len(taken) >= _TWO_RUNS:
            *runs, taken = _parallel_runs(taken)
            for run, following in pairwise([*runs, taken]):
                clause = Statement(passage, masked, sentence, start, following[0].start)
                clauses.append(_sorted_into(clause, run, heading))
                start = clause.end
        if taken:
            clause = Statement(passage, masked, sentence, start, end)
            clauses.append(_sorted_into(clause, taken, heading))
        start = end + len(separator)
    return clauses


def _parallel_runs(terms: list[Term]) -> list[list[Term]]:
    """Cut a clause where its shape repeats: 甲路封闭并将乙路改为单行 is road, effect twice."""
    if type(terms[0]) is type(terms[-1]) is Cue and type(terms[1]) is Reference:
        # An effect at each end: the first heads the list, as in 停运线路 1路停运 2路绕行.
        return [terms[:1], *_parallel_runs(terms[1:])]
    last = {type(term): index for index, term in enumerate(terms)}
    runs, kinds = [[terms[0]]], {type(terms[0])}
    for index, term in enumerate(terms[1:], 1):
        again = type(term) is type(runs[-1][0]) and Reference in kinds and len(kinds) > 1
        if again and all(last[kind] >= index for kind in kinds):
            runs.append([])
            kinds = set()
        runs[-1].append(term)
        kinds.add(type(term))
    return runs


def _sorted_into(clause: Statement, terms: list[Term], heading: Heading) -> Statement:
    for term in terms:
        if type(term) is Cue:
            clause.add_cue(term)
        elif type(term) is TimePhrase:
            clause.times.append(term)
        elif type(term) is Reference:
            (clause.detours if term.role else clause.subjects).append(term)
    if len(clause.subjects) > 1:
        others = [each for each in clause.subjects if not _SETTING.match(clause.masked, each.end)]
        clause.subjects = others or clause.subjects
    if clause.times and not clause.has_measure:
        opens = _OPENS.match(clause.masked, clause.times[-1].end)
        if (
            opens
            and clause.times[-1].sense is not Sense.END
            and is_promised(clause.masked, opens.end())
        ):
            clause.add_cue(Cue(*opens.span(1), pb.EFFECT_REOPENED))
    if heading in BESIDE_THE_POINT and not _bars_traffic(clause):
        if heading is Heading.DETOUR and clause.sentence.columns:
            clause.detours += clause.subjects
        clause.subjects, clause.cues, clause.times = [], [], []
        clause.has_measure = False
    return clause


def _bars_traffic(clause: Statement) -> bool:
    return any(cue.effect not in (pb.EFFECT_UNSPECIFIED, pb.EFFECT_DIVERTED) for cue in clause.cues)


def _without_reasons(clauses: list[Statement]) -> list[Statement]:
    """In 因6号线施工,望江路封闭 the line is only the reason, since the sentence has a subject."""
    named_later = False
    for clause in reversed(clauses):
        if named_later and not clause.has_measure and _REASON.match(clause.masked, clause.start):
            clause.subjects = []
        named_later = named_later or bool(clause.subjects)
    return clauses


def _join(clauses: list[Statement]) -> list[Statement]:
    statements = clauses[:1]
    for index, clause in enumerate(clauses[1:], 2):
        statement = statements[-1]
        following = clauses[index] if index < len(clauses) else None
        if clause.sentence.columns or not _starts_afresh(statement, clause, following):
            statement.extend(clause)
        else:
            # Words between two statements go with the first, but an opening 其间 with the second.
            opener = _OPENER.search(clause.masked, statement.end, clause.start)
            clause.start = opener.start() + 1 if opener else clause.start
            statement.end = clause.start
            statements.append(clause)
    return statements


def _stops_a_network(statement: Statement) -> bool:
    """全市公交停运 has a subject, though it names none."""
    return not statement.subjects and any(c.effect == pb.EFFECT_SUSPENDED for c in statement.cues)


def _starts_afresh(statement: Statement, clause: Statement, following: Statement | None) -> bool:
    """Whether a clause says again what the statement has already said: a road, or a time."""
    if clause.in_other_hours and statement.times and not statement.in_other_hours:
        return True
    if statement.cues and statement.reopens != clause.reopens:
        if clause.has_measure and (statement.subjects or statement.has_measure):
            return True
        if clause.reopens or clause.subjects:
            return bool(statement.subjects or statement.times)
    if clause.subjects and not clause.cues and statement.has_measure:
        return bool(statement.subjects or statement.times) or not clause.is_entry
    if clause.subjects and (statement.subjects or _stops_a_network(statement)):
        if statement.cues or (statement.times and clause.times):
            return True
        # 记者在甲路看到,乙路已封闭, but not 甲路,乙路封闭
        return clause.has_measure and not statement.is_bare
    if not (
        statement.cues
        and clause.times
        and any(phrase.sense is not Sense.END for phrase in clause.times)
    ):
        return False
    if clause.cues or clause.subjects:
        return bool(statement.times and statement.has_measure and clause.has_measure)
    # A time that stands alone belongs to the road or the measure that follows it.
    return bool(
        statement.subjects
        and following
        and not following.times
        and (following.subjects or following.reopens or (statement.times and following.cues))
    )
