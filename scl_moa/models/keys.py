"""Rows that lack some of a model's columns, or have others."""

from scl_moa.data.table import Names, Padded, Table
from scl_moa.models import cautions
from scl_moa.models.storage import Metadata

_MOST_TOLD = 100


class Keys:
    """A model that began empty takes an absent key for a missing value, and tells of a late one."""

    def __init__(self) -> None:
        self._told: set[str] = set()

    def completed(self, table: Table, metadata: Metadata, one_row: bool = False) -> Table:
        if not (metadata.began_empty and table.named):
            return table
        layout = metadata.layout
        wanted = (*layout.feature_names[: layout.plain], *layout.derivation.text)
        found = any(table.find(name) is not None for name in layout.columns)
        if not (found or one_row or not table.names or sum(map(len, table.chunks())) == 1):
            return table  # many rows without any of the columns are the wrong data
        self._tell(table, metadata)
        return Padded(table, wanted)

    def _tell(self, table: Table, metadata: Metadata) -> None:
        if metadata.unused is None or len(self._told) >= _MOST_TOLD:
            return
        known = Names("", [*dict.fromkeys((*metadata.layout.columns, *metadata.unused))])
        others = {*self._told, *table.aside, table.target}
        if late := [
            name for name in table.names if name not in others and known.find(name) is None
        ]:
            self._told.update(late)
            cautions.late_keys(late)
