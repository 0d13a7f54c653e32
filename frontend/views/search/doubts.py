"""A line above the hits when their sources are in trouble, for templates/doubts.html.

It follows the list, so that a crawler that does not answer never holds up a search.
"""

from flask import render_template, request

from frontend.search import Search
from frontend.words import say
from xunlu.client import Client
from xunlu.sources import coverage, troubled


def fragment(client: Client) -> str:
    covered = coverage(client, Search.from_parameters(request.args).chosen("city"))
    doubt = ""
    if covered is None:
        doubt = say("sources_unknown")
    elif unwell := troubled(covered.sources):
        doubt = say("sources_troubled", count=len(unwell), total=len(covered.sources))
    return render_template("doubts.html", say=say, doubt=doubt)
