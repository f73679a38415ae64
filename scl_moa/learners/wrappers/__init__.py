"""Learners that add something to any other learner."""
