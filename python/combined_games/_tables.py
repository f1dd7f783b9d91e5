"""JSON rows and CSV files as pandas frames. pandas is imported only once a table is wanted."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    from pandas import DataFrame

# What users write stays text, even if it looks like a number.
TEXT_COLUMNS = (
    *("game", "family", "agent", "other", "player_1", "player_2"),
    *("name", "statement", "note", "move", "opening", "refutation"),
    *("metric", "right_moves", "test_omitted"),
)


def of_rows(rows: Sequence[Mapping[str, Any]]) -> DataFrame:
    """A nested key becomes a column such as `self_play_wins`."""
    import pandas

    return pandas.json_normalize([dict(row) for row in rows], sep="_")


def of_csv(source: Path | IO[str]) -> DataFrame:
    import pandas

    frame = pandas.read_csv(
        source,
        dtype=dict.fromkeys(TEXT_COLUMNS, str),
        keep_default_na=False,
        na_values=[""],
        low_memory=False,
    )
    for name, column in frame.items():
        if not pandas.api.types.is_numeric_dtype(column):
            cells = (cell for cell in column.unique() if isinstance(cell, str))
            guarded = {cell: _core.unguard(cell) for cell in cells if cell.startswith("'")}
            frame[name] = column.replace(guarded) if guarded else column
    return frame
