"""Strategies that give each concept parameters of its own."""
