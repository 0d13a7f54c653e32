"""Feeds mutated samples to the parsers. See docs/contributing.md."""
