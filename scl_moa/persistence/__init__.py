"""Stored files, and what keeps them readable when the code changes."""
