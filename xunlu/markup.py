"""The syntax of a tag as patterns, for reading HTML in linear time without a parser."""

import re

TAG = re.compile(r"<[^<>]*+>")
VALUE = r"""(?:"[^"]*+"?|'[^']*+'?|[^\s>]*+)"""
ATTRIBUTES = rf"(?:[^>=]++|=\s*+{VALUE})*+"  # class="a>b" hidden
"""All that lies between a tag's name and its `>`. It cannot fail, so it never backtracks."""
