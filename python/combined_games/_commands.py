"""What all commands share: their limits, their arguments' forms and their results."""

from __future__ import annotations

import json
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, Literal, TypedDict

from . import _core, _progress, _tables
from ._display import Plot
from ._errors import InputError, refusal, warn
from ._results import Record, Result, read_json

GameLike = str | _core.Game | _core.Position | _core.Solver
PathLike = str | os.PathLike[str]
Ending = Literal["blocked", "exhausted"]
Player = Literal[1, 2]
Variables = str | Iterable[str] | Mapping[str, object]
Callback = Callable[[Record], object]
Finish = Callable[[Result, _core.Answer], None]

# The keys of JSON whose rows are a table.
TABLES = ("rows", "checkpoints", "timings", "openings", "pairs", "ratings")
# A notebook shows so many plots at once. The others are in `plots`.
MOST_PLOTS_SHOWN = 3
# The most values of an argument that are written out one by one.
MOST_LISTED = 100_000


class Limits(TypedDict, total=False):
    """The keyword arguments that every long call takes.

    Attributes:
        threads: By default, one for each core. Results do not depend on it.
        memory: Bytes, or a size such as "500M". What Python's own objects take is not counted.
        timeout: Seconds, or a time such as "5m". It cannot stop your own code in mid-call.
        cache: A folder in which the solver keeps costly answers for later calls and processes.
        progress: By default, it is shown in a terminal or a notebook. A function gets the lines.
    """

    threads: int | None
    memory: int | float | str | None
    timeout: int | float | str | None
    cache: PathLike | None
    progress: bool | Callable[[list[str]], object] | None


def arguments(given: Mapping[str, Any]) -> dict[str, Any]:
    """A function's `locals()`, with its limits among them."""
    own = dict(given)
    # A `Solver` brings its own defaults.
    limits = {**getattr(own.get("game"), "limits", {}), **own.pop("limits", {})}
    for name in limits.keys() - Limits.__optional_keys__:
        raise TypeError(f"unexpected keyword argument {name!r}")
    # An error advises only the arguments that are named here.
    unset = dict.fromkeys(Limits.__optional_keys__ if "limits" in given else ())
    return {**own, **unset, **limits, "progress": _progress.reporter(limits.get("progress"))}


def variables(given: Variables | None) -> list[str]:
    """Each as in "n=1..30"."""
    if isinstance(given, Mapping):
        return [f"{name}={values(name, value)}" for name, value in given.items()]
    return [given] if isinstance(given, str) else list(given or ())


def values(name: str, given: object) -> str:
    if isinstance(given, range) and given and (given.step == 1 or given[MOST_LISTED:]):
        first, last = sorted((given[0], given[-1]))
        if abs(given.step) == 1:
            return f"{first}..{last}"
    if isinstance(given, Iterable) and not isinstance(given, str):
        return f"[{', '.join(map(str, listed(f'for_, {name}', given)))}]"
    return str(given)


def listed(name: str, given: Iterable[Any]) -> list[Any]:
    """The values, unless they are too many. There may be no end to them."""
    items = list(islice(given, MOST_LISTED + 1))
    if len(items) > MOST_LISTED:
        raise InputError(f"{name}: the list is over the limit of {MOST_LISTED:,} values")
    return items


def plain(name: str, value: Any) -> Any:
    """With Python's and NumPy's own types as JSON's and TOML's."""
    if isinstance(value, Mapping):
        return {key: plain(str(key), item) for key, item in value.items()}
    if isinstance(value, _core.Game) and value == _core.Game(str(value)):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [plain(name, item) for item in listed(name, value)]
    return value


def settings(given: Mapping[str, object] | None, kind: str | None) -> list[str]:
    """Each as in "epsilon=0.1", with its value in JSON. Only a user's own learner is given `None`."""
    if not isinstance(given or {}, Mapping):
        raise InputError(f"settings: expected a dict, not {given!r}")
    takes_none = isinstance(kind, str) and not _core.is_built_in_agent(kind)
    pairs = ((key, it) for key, it in (given or {}).items() if it is not None or takes_none)
    return [f"{key}={_setting(key, value)}" for key, value in pairs]


def _setting(key: str, value: object) -> str:
    def whole(digits: str) -> int | None:
        return int(digits) if -(2**63) <= int(digits) < 2**64 else None

    kept = plain(key, value)
    with suppress(TypeError, ValueError):
        text = json.dumps(kept, allow_nan=False, ensure_ascii=False)
        # JSON would turn a key that is a number into text.
        if json.loads(text, parse_int=whole) == kept:
            return text
    raise InputError(
        f"settings: `{key}` cannot be saved with the learner as {reprlib.repr(value)} (give "
        "finite numbers, text, True, False, None, and lists or dicts of these with text for keys)"
    )


def told_of_checkpoints(callback: Callback | None) -> Callable[[str], object] | None:
    """The function as the native module calls it."""
    if callback is not None and not callable(callback):
        raise InputError(f"callback: expected a function, not {callback!r}")
    return None if callback is None else lambda text: callback(read_json(text))


def call(
    name: str,
    given: Mapping[str, Any],
    finish: Finish | None = None,
) -> Result:
    """Runs a command. `finish` adds what is particular to it."""
    answer = _core.command(name, arguments(given))
    try:
        result = _present(name, answer, finish)
    except MemoryError as error:
        raise refusal() from error
    claims = result.json.get("claims")
    for part in [result.json, *(claims if isinstance(claims, list) else [])]:
        for warning in part.get("warnings") or ():
            warn(warning)
    if (stopped := answer.take_error()) is not None:
        stopped.result = result
        raise stopped
    return result


def _present(name: str, answer: _core.Answer, finish: Finish | None) -> Result:
    result = Result(read_json(answer.json), answer.text.rstrip())
    extras = read_json(answer.extras or "{}")
    vars(result).update(extras)
    both = {**result.json, **extras}
    tables = [key for key in TABLES if isinstance(both.get(key), list)]
    result._add_tables({key: _tables.of_rows(both[key]) for key in tables})
    for number, svg in enumerate(answer.plots, 1):
        title = name if number == 1 else f"{name}-{number}"
        result.plots[title] = Plot(svg, title)
    if finish:
        finish(result, answer)
    result._shown = result._shown or list(result.plots)[:MOST_PLOTS_SHOWN]
    return result


def read_folder(result: Result, _: object = None) -> None:
    """Adds the tables and plots of a run's folder, as they are now."""
    if "report" not in result.json:
        return
    folder = Path(result.json["out"])
    for path in (folder / name for name in _core.written_files(folder)):
        if path.suffix == ".csv" and path.parent == folder:
            result.tables.setdefault(path.stem, _tables.of_csv(path))
        elif path.name == "timings.jsonl":
            lines = path.read_text(encoding="utf-8").split("\n")[:-1]
            result.tables.setdefault("timings", _tables.of_rows(list(map(json.loads, lines))))
        elif path.suffix == ".svg":
            result.plots[path.stem] = Plot(path.read_text(encoding="utf-8"), path.stem)
    result._shown = [name for name in ("agents", "until-sound") if name in result.plots]
    result._add_tables({"verdicts": result.tables["verdicts"]})
