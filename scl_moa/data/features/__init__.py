"""Scaling, encoding and embedding of features."""
