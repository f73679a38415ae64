"""Strategies that train several networks, and predict with the best."""
