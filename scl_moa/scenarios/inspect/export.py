"""A scenario as files that other tools can read."""

import re
import shutil
import tempfile
import warnings
from contextlib import ExitStack
from pathlib import Path

from scl_moa.data.parts import Concept
from scl_moa.data.rows import Layout
from scl_moa.data.writing import ArffWriter, CsvWriter
from scl_moa.errors import InputError, ScoreWarning
from scl_moa.files import (
    PathLike,
    check_no_input,
    check_output,
    noting_inputs,
    replacing,
    starts_with,
    writing_to,
)
from scl_moa.scenarios.streamed import Streamed, finite_rows

_FORMATS: dict[str, type[ArffWriter | CsvWriter]] = {".arff": ArffWriter, ".csv": CsvWriter}
_ARGUMENTS = ("path", "held_out")
_BLOCK_VALUES = 1 << 16


def export(scenario: Streamed, path: PathLike, held_out: PathLike | None, column: str) -> None:
    finite_rows(scenario, "export")
    if scenario.layout.derivation.lags:
        raise InputError("Lags follow from when labels arrive in a run. Export it without them.")
    paths = [Path(given) for given in (path, held_out) if given is not None]
    if len({target.resolve() for target in paths}) < len(paths):
        raise InputError(
            f"The stream and the held-out rows would both go to {path}. Name two files."
        )
    for target in paths:
        if target.suffix.lower() not in _FORMATS:
            raise InputError(f"Cannot tell the format of {target}. End its name in .csv or .arff.")
    taken = (*scenario.layout.feature_names, scenario.layout.target)
    if column.lower() in (name.lower() for name in taken):
        raise InputError(f"The data has a column {column!r}. Give another name as concept.")
    for target, argument in zip(paths, _ARGUMENTS, strict=False):
        check_output(target, "export", lambda old: _was_exported(old, column), argument)
    with noting_inputs(), writing_to(" and ".join(map(str, paths)), "path"):
        _write(scenario, paths, column)


def _was_exported(path: Path, column: str) -> bool:
    """An export bears no mark. It is known by its last column and by the layout of its lines."""
    name = b"(concept|%b)" % re.escape(column.encode())
    if path.suffix.lower() == ".csv":
        return starts_with(path, rb"""[^\r]*,["']*%b"?\r\n""" % name)
    return starts_with(
        path, rb"@relation .*\n(@attribute .*\n)+@attribute '?%b'? \{.*\}\n@data\n" % name
    )


def _write(scenario: Streamed, paths: list[Path], column: str) -> None:
    formats = [_FORMATS[path.suffix.lower()] for path in paths]
    layout, last = scenario.layout, (-1, -1)
    names: list[str] = []
    with ExitStack() as stack:
        files = [stack.enter_context(replacing(path)) for path in paths]
        # A header lists every class and concept, so it is known only after the last row.
        bodies = [stack.enter_context(tempfile.TemporaryFile(dir=path.parent)) for path in paths]
        for part in scenario.parts():
            if isinstance(part, Layout):
                layout = part
            elif isinstance(part, Concept):
                if part.name in names:
                    raise InputError(f"Two concepts are called {part.name!r}. Rename one.")
                names.append(part.name)
                step = max(1, _BLOCK_VALUES // layout.features)
                for start in range(0, len(part.held_out) if paths[1:] else 0, step):
                    rows = part.held_out[start : start + step].dense(layout)
                    bodies[1].write(formats[1].lines(layout, rows, part.name).encode())
            else:
                if part.segment != last[0] and part.concept == last[1]:
                    warnings.warn(
                        f"{names[part.concept]!r} follows itself. In the file that is one segment, "
                        "so scores from the file will differ.",
                        ScoreWarning,
                        stacklevel=4,
                    )
                last = part.segment, part.concept
                bodies[0].write(
                    formats[0].lines(layout, part.rows.dense(layout), names[part.concept]).encode()
                )
        for target, argument in zip(paths, _ARGUMENTS, strict=False):
            check_no_input(target, argument)  # which reading the rows has shown
        for file, body, form in zip(files, bodies, formats, strict=True):
            file.write(form.header(scenario.name, layout, column, names).encode())
            body.seek(0)
            shutil.copyfileobj(body, file)
