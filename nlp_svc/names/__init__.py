"""Which roads, stations and lines a text names, and which part of each it means.

The second question is for `mentions`. Its rules are slow to compile and a query needs none of
them, so it is not imported here.
"""

from nlp_svc.names.forms import Name, find_names
from nlp_svc.names.passage import Passage, read_passage

__all__ = ["Name", "Passage", "find_names", "read_passage"]
