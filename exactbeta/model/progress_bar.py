"""A progress bar for long jobs, where a person is watching."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")
PATIENCE = 1.0  # seconds before the bar appears


def progress(items: Iterable[T], what: str) -> Iterable[T]:
    """The items. At a terminal, a bar on stderr follows a long run through them, and is cleared at its end."""
    if not (sys.stderr and sys.stderr.isatty()):
        return items
    from tqdm import tqdm

    return tqdm(items, desc=what, delay=PATIENCE, leave=False)
