"""Xunlu beside its peers, on the same input. docs/performance.md gives the method."""
