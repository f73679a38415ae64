"""Strategies that train a PyTorch network, and the parts that they share."""
