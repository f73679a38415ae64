"""What `scl-moa run` makes of a line, and what it answers."""

import json
import math
import sys
from typing import Any

from scl_moa.arguments import option
from scl_moa.data.readers.jsonl import row_of
from scl_moa.data.table import Names
from scl_moa.errors import InputError
from scl_moa.models import Model
from scl_moa.models.answers import check_has_shares
from scl_moa.models.inputs import with_label, without_target
from scl_moa.models.model import labels_and_shares

LONGEST_LINE = 1 << 24


class Responder:
    def __init__(self, model: Model, id_key: str, proba: bool, concept: str | None) -> None:
        if proba:
            check_has_shares(model._deployed.layout)
        if id_key == model.target:
            raise InputError(f"{id_key!r} is the model's target. Give another {option('id_key')}.")
        self._model, self._id_key, self._proba, self._concept = model, id_key, proba, concept

    def reply(self, line: bytes) -> dict[str, Any]:
        """It has an `error` if the line was refused, or the label that came with its row."""
        reply: dict[str, Any] = {}
        try:
            self._take(_parsed(line), reply)
        except InputError as error:
            reply["error"] = str(error)
        return reply

    def _take(self, given: dict[str, Any], reply: dict[str, Any]) -> None:
        model, id = self._model, given.get(self._id_key)
        if isinstance(id, int | str) or _finite(id) is not None:
            reply[self._id_key] = id
        given = {key: self._cell(key, value) for key, value in given.items()}
        if self._id_key not in model.features:
            given.pop(self._id_key, None)
        row = without_target(given, model.target)
        has_label = len(row) < len(given)
        y = with_label(given, None, model.target)[model.target] if has_label else None
        if has_label and self._lacks_features(row):
            if id is None:
                raise InputError(f"This label has no row. Give the row's {self._id_key!r} with it.")
            model.label(id, y)
        elif not row or (row.keys() == {"label"} and "label" not in model.features):
            raise InputError(f"It has no features, and no label in {model.target!r}. Give either.")
        else:
            reply |= self._predict(row, id)
            if y is None:
                return
            model.learn(row, y, concept=self._concept) if id is None else model.label(id, y)
        reply["learned"] = y is not None

    def _cell(self, key: str, value: Any) -> Any:
        if type(value) is int and abs(value) > sys.float_info.max:
            raise InputError(f"The number in {key!r:.60} is too large. Clip it, or quote it.")
        if type(value) is not list:
            return value
        if Names("", [*{*self._model.features, self._model.target}]).find(key) is not None:
            raise InputError(f"The key {key!r:.60} holds a list. Give one value.")
        return None  # the model has no use for it, and would take it for a column of several rows

    def _lacks_features(self, row: dict[str, Any]) -> bool:
        """A label may come with other keys, such as its time."""
        if not (keys := row.keys() - {self._id_key}):
            return True
        features = self._model.features
        if not features or not keys.isdisjoint(features):
            return False
        names = Names("", features)
        return all(names.find(key) is None for key in keys)

    def _predict(self, row: dict[str, Any], id: Any) -> dict[str, Any]:
        if not self._proba:
            return {"prediction": self._model.predict(row, id=id, concept=self._concept)}
        label, shares = labels_and_shares(self._model, row, self._concept, id)
        return {
            "prediction": label,
            "probabilities": {str(k): _finite(p) for k, p in shares.items()},
        }


def _parsed(line: bytes) -> dict[str, Any]:
    if len(line) > LONGEST_LINE:
        raise InputError(f"It is longer than {LONGEST_LINE:,} bytes. Give one row on each line.")
    try:
        row = row_of(line.decode().removeprefix("\ufeff"))
        if b"\\u" in line:  # which may stand for half of a character
            json.dumps(row, ensure_ascii=False).encode()
    except UnicodeError:
        raise InputError("It is not in UTF-8, or has half of a character. Convert it.") from None
    return row


def _finite(number: Any) -> float | None:
    """JSON has no NaN."""
    return number if isinstance(number, float) and math.isfinite(number) else None
