"""The features of single texts and images, kept on disk under a digest of each."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from scl_moa.arguments import option
from scl_moa.errors import InputError

_WAIT_SECONDS = 120


class FeatureStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.execute("CREATE TABLE IF NOT EXISTS features (key BLOB PRIMARY KEY, row BLOB)")

    def find(self, keys: Iterable[bytes]) -> dict[bytes, np.ndarray]:
        query = "SELECT row FROM features WHERE key = ?"
        found = {key: self._database.execute(query, (key,)).fetchone() for key in keys}
        return {key: np.frombuffer(row[0], "<f4") for key, row in found.items() if row}

    def add(self, features: Mapping[bytes, np.ndarray]) -> None:
        """A key that another process has added meanwhile keeps its features."""
        rows = [(key, row.astype("<f4").tobytes()) for key, row in features.items()]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO features VALUES (?, ?)", rows)


@contextmanager
def feature_store(path: Path | None) -> Iterator[FeatureStore]:
    """Without a path, it is forgotten afterwards."""
    try:
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path or "", _WAIT_SECONDS)) as database:
            yield FeatureStore(database)
    except (sqlite3.Error, OSError) as error:
        raise InputError(
            f"Cannot keep features in {path}: {getattr(error, 'strerror', None) or error}. Delete "
            f"the file if it is damaged, or give another folder as {option('cache')}."
        ) from error
