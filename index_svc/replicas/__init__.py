"""A replica's engine, and how it keeps up with the source database."""
