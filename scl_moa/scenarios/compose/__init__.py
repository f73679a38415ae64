"""Builds scenarios with chosen drifts from labelled data."""
