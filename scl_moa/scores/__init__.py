"""Scores, computed from the counts that a run keeps. Needs no JVM."""
