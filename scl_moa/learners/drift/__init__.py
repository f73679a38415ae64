"""Learners that notice drifts for themselves."""
