"""When things happen. It reads folded text, and knows nothing of names or effects."""

from nlp_svc.periods.phrases import find_times
from nlp_svc.periods.senses import Sense, TimePhrase
from nlp_svc.periods.signature import Signature, find_signature

__all__ = ["Sense", "Signature", "TimePhrase", "find_signature", "find_times"]
