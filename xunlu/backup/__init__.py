"""Backup, restore and the move to a cluster. Every store travels as a SQLite file."""
