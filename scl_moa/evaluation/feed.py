"""Hands a scenario to the Java loop, part by part."""

from typing import Any

from scl_moa.bridge.new_classes import NewClasses
from scl_moa.data.parts import Concept
from scl_moa.data.rows import Layout
from scl_moa.data.schemas import java_block, schema_for
from scl_moa.evaluation.identity import DataDigest
from scl_moa.scenarios.packing import packed_parts
from scl_moa.scenarios.scenario import Scenario


class Feed:
    def __init__(
        self, scenario: Scenario, new_classes: NewClasses, digest: DataDigest | None
    ) -> None:
        self._new_classes, self._digest = new_classes, digest
        self.layout = scenario.layout
        """As far as the stream has been read."""
        self._parts = packed_parts(scenario)

    def close(self) -> None:
        """Closes any file, and lets go of the learner: Java may hold this object for long."""
        self._parts.close()
        del self._new_classes

    def fill(self, source: Any) -> bool:
        if (following := next(self._parts, None)) is None:
            return False
        part, block = following
        if self._digest:
            self._digest.add(part, block)
        if isinstance(part, Concept):
            source.addConcept(part.name, java_block(part.held_out, block))
        elif isinstance(part, Layout):
            self._new_classes.admit(part)
            self.layout = part
            source.grow(schema_for(part, "stream").get_moa_header())
        else:
            source.addRows(part.segment, part.concept, java_block(part.rows, block))
        return True
