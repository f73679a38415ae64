"""Describes, draws and exports a scenario."""
