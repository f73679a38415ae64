"""Python's end of the bridge, by which the Java loop drives a Python learner."""
