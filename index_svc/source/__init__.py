"""The source database: what was written, in which order, and which of it is news."""
