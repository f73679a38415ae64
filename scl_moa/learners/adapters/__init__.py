"""MOA's and CapyMOA's learners and detectors, made to follow our rules."""
