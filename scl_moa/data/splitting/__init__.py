"""Splits a user's rows into concepts, segments and held-out rows."""
