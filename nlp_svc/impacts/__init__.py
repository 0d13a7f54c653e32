"""What happens to traffic: ties each effect to its own mentions, periods and detours.

The `outline` of a text is cut into `clauses` and joined into `statements`, which `linking` turns
into `claims` of one effect on one road. `dating`, `phases` and `endings` give those their periods,
`selection` and `repeats` drop summaries and restatements, and `assembly` gathers the rest into
impacts. `causes` says which of those pass by themselves.
"""

from collections.abc import Sequence

from nlp_svc.impacts.assembly import assemble
from nlp_svc.impacts.causes import quote_causes
from nlp_svc.impacts.clauses import find_statements
from nlp_svc.impacts.dating import add_periods
from nlp_svc.impacts.endings import add_ends, detach_stray_ends, ends_anything
from nlp_svc.impacts.extensions import is_headed_extension, leave_open
from nlp_svc.impacts.linking import add_detours, link
from nlp_svc.impacts.phases import add_later_phases
from nlp_svc.impacts.recounts import end_recounted
from nlp_svc.impacts.repeats import without_repeats
from nlp_svc.impacts.selection import what_matters
from nlp_svc.impacts.statements import Statement
from xunlu.v1 import tetrad_pb2 as pb

__all__ = ["Statement", "end_recounted", "find_statements", "read_impacts"]


def read_impacts(
    statements: Sequence[Statement], mentions: Sequence[pb.Mention]
) -> list[pb.Impact]:
    """Return the impacts that the statements of a title and then of its text make."""
    detach_stray_ends(statements)
    claims = link(statements, mentions)
    add_periods(statements, claims)
    if ends_anything(statements):
        add_ends(statements, claims)
    add_detours(statements, claims)
    claims = what_matters(claims, statements, mentions)
    add_later_phases(statements, claims)
    claims = without_repeats(claims, mentions)
    impacts = assemble(claims, mentions, extends=is_headed_extension(statements))
    if statements:
        leave_open(impacts, statements[-1].masked)
        quote_causes(impacts, statements[-1].passage, statements[-1].masked)
    return impacts
