"""A command's result as attributes, frames and pictures."""

from __future__ import annotations

import io
import json
import keyword
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from . import _display, _tables

if TYPE_CHECKING:
    from pandas import DataFrame


def attribute(key: str) -> str:
    return f"{key}_" if keyword.iskeyword(key) else key


class Record(dict[str, Any]):
    """A JSON object whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        for key in (name, name.removesuffix("_")):
            if key in self:
                return self[key]
        raise AttributeError(f"there is no `{name}`; there are {', '.join(self)}")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *map(attribute, self)]


def read_json(text: str) -> Record:
    record: Record = json.loads(text, object_hook=Record)
    return record


class Result:
    """What a command found.

    Each key that `cgames --json` prints is an attribute; `from` is `from_`. Tables are pandas frames.
    `result["key"]` and `result.json` give the plain JSON. It prints as the command does, and shows
    its plots in a notebook.

    Attributes:
        json: What `--json` prints, as a dict.
        tables: Each table by its name.
        plots: Each plot by its name. It displays in a notebook, and `svg` is its source.
    """

    __module__ = "combined_games"

    def __init__(self, data: Record, text: str) -> None:
        self.json = data
        self.tables: dict[str, DataFrame] = {}
        self.plots: dict[str, _display.Plot] = {}
        self._text = text
        self._shown: list[str] = []

    def __getattr__(self, name: str) -> Any:
        # While it is being unpickled, it has no fields yet.
        if name.startswith("_") or "json" not in vars(self):
            raise AttributeError(name)
        for key in self.json:
            if name in (key, attribute(key)):
                return self.json[key]
        if name == "mistakes" and vars(self).get("_mistakes"):
            # Reading it imports pandas, which takes longer than a small verdict.
            self._add_tables({name: _tables.of_csv(io.StringIO(self._mistakes))})
        if name in self.tables:
            return self.tables[name]
        raise AttributeError(f"the result has no `{name}`; it has {', '.join(self._names())}")

    def _names(self) -> list[str]:
        unread = ["mistakes"] if vars(self).get("_mistakes") else []
        return list(dict.fromkeys([*map(attribute, self.json), *self.tables, *unread]))

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._names()]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Result):
            return NotImplemented
        return (self.json, self._text) == (other.json, other._text)

    def __hash__(self) -> int:
        return hash(self._text)

    def __getitem__(self, key: str) -> Any:
        return self.json[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.json)

    def keys(self) -> list[str]:
        """The keys of the JSON, so that `dict(result)` works."""
        return list(self.json)

    def _add_tables(self, tables: Mapping[str, DataFrame]) -> None:
        """They take the place of the attributes with their names."""
        self.tables.update(tables)
        vars(self).update(tables)

    def __repr__(self) -> str:
        return self._text or repr(self.tables.get("rows", dict(self.json)))

    def _repr_html_(self) -> str:
        if not self._text and "rows" in self.tables:
            return self.tables["rows"].to_html(max_rows=20)
        plots = (self.plots[name]._repr_html_() for name in self._shown)
        return _display.text(repr(self)) + "".join(plots)
