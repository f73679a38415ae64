"""How a check fails."""


class ConformanceError(AssertionError):
    pass


def require(holds: object, fault: str) -> None:
    if not holds:
        raise ConformanceError(fault)
