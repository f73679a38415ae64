"""Learners from stream learning: trees, ensembles, neighbours and linear models."""
