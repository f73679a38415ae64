"""Strategies that penalise moving away from what was learned."""
