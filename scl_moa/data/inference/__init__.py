"""Finds out what a user's columns hold."""
