"""Strategies that keep past rows, and train on them again."""
