"""Faults, one after another, under a crawl, pushes and searches. See docs/faults.md."""
