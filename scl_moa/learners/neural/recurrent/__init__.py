"""Strategies for series, whose labels depend on earlier rows."""
