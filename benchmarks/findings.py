"""Prints a benchmark's ratios beside their targets."""

import sys

from scl_moa.report.text import columns


def report(findings, digits=2):
    """Each is what was measured, how, the ratio, its target, and whether that is met."""
    lines = [
        [what, detail, f"{ratio:.{digits}f}", target, "ok" if met else "MISSED"]
        for what, detail, ratio, target, met in findings
    ]
    print(columns([["Ratio", "Measured", "Value", "Target", ""], *lines]))
    sys.exit(any(line[-1] != "ok" for line in lines))
