"""Starts the JVM, and carries learners and rows across."""
