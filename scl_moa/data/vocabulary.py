"""The values of a nominal column, each with its index."""

from collections.abc import Iterable
from typing import Any

from scl_moa.data.cells import meaning, spelled


class Vocabulary:
    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.texts: list[str] = []
        self._exact: dict[str, int] = {}
        self._by_meaning: dict[str, int] = {}
        for text in texts:
            self.add(text)

    def __len__(self) -> int:
        return len(self.texts)

    def add(self, text: str) -> int:
        index = self._exact[text] = len(self.texts)
        self._by_meaning.setdefault(meaning(text.strip()), index)
        self.texts.append(text)
        return index

    def find(self, value: Any, *, exactly: bool = False) -> int | None:
        text = value if isinstance(value, str) else spelled(value)
        if exactly or text in self._exact:
            return self._exact.get(text)
        return self._by_meaning.get(meaning(text.strip()))
