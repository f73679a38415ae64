"""Rows, their schema, and the files that they come from."""
