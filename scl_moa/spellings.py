"""Finds values that are kept apart, but may be spellings of one."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator

from scl_moa.errors import listed

# Signs and inner points stay, so that +ve and -ve, C and C++, and 1.5 and 15 are not alike.
_UNTELLING = re.compile(
    r"""[\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff]"""  # accents, and what cannot be seen
    r"""|(?<=[^\W\d])[\s_-]+(?=\w)|^[\s'"‘“]+|[\s'"’”.,;:!。]+$"""
)


def lookalikes(texts: Iterable[str]) -> list[list[str]]:
    """Groups that differ only in case, width, accents, spacing, quotes or a closing mark."""
    groups: dict[str, list[str]] = {}
    for text in dict.fromkeys(texts):
        folded = _UNTELLING.sub("", unicodedata.normalize("NFKD", text).casefold())
        groups.setdefault(folded or text, []).append(text)
    return [group for group in groups.values() if len(group) > 1]


def in_groups(groups: list[list[str]], most: int = 5) -> str:
    return "; ".join(map(listed, groups[:most])) + "; and more" * (len(groups) > most)


def other_spellings(what: str, streamed: Collection[str], held: Collection[str]) -> Iterator[str]:
    """A warning if held-out rows have new values that resemble the stream's, or only new ones."""
    new = set(held).difference(streamed)
    alike = [group for group in lookalikes([*streamed, *held]) if new.intersection(group)]
    if alike := [group for group in alike if not new.issuperset(group)]:
        streamed = [text for group in alike for text in group if text not in new]
        held = [text for group in alike for text in group if text in new]
    if alike or (streamed and held and new.issuperset(held)):
        yield (
            f"For {what}, the held-out rows have {listed(sorted(held))} where the stream has "
            f"{listed(sorted(streamed))}. No learner can match them. If they mean the same, "
            "spell them alike."
        )
