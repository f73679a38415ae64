"""Scenarios that need no data of the user's."""
