"""Limits that more than one part of the system must agree on."""

MIB = 1 << 20

MAX_DOCUMENT_BYTES = 10 * MIB
"""One page or text."""

MAX_BATCH_ITEMS = 1_000
"""Items in any repeated field of a request."""

MAX_MESSAGE_BYTES = 128 * MIB
"""One gRPC message. The analysis of the largest document, with its details, fits."""

MAX_FILE_BYTES = 4096 * MIB
"""One file sent to a service."""

MAX_PASTE_CHARACTERS = 100_000
"""A pasted text."""

PASTE_FETCH_SECONDS = 45.0
"""For a pasted link, with its robots.txt, redirects and retries."""

MAX_FINDINGS = 200
"""The notices listed in each group of a digest or of a route's answer."""

MAX_URL_LENGTH = 2_000
"""An address, typed or found on a page."""

HEADER_LINES = 30
"""How far down a table's header may be."""
