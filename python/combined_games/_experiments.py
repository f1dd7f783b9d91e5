"""The commands that work on experiments."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from ._commands import (
    Callback,
    Ending,
    Limits,
    PathLike,
    call,
    plain,
    read_folder,
    told_of_checkpoints,
)
from ._errors import InputError
from ._learners import current_code
from ._results import Result
from ._signals import deferring_termination


def run(
    experiment: PathLike | Mapping[str, Any],
    out: PathLike | None = None,
    *,
    force: bool = False,
    resume: bool = False,
    shard: str | None = None,
    dry_run: bool = False,
    plots: int | None = None,
    figure_size: str | None = None,
    bare: bool = False,
    callback: Callback | None = None,
    seed: int | None = None,
    ending: Ending | None = None,
    **limits: Unpack[Limits],
) -> Result:
    """Runs an experiment: trains, verifies, checks claims, and writes the plots and the `report`.

    Each CSV file of the folder is a frame in `tables`, and an attribute too unless a key of the JSON
    has its name. `verdicts` is the frame; `result["verdicts"]` has the counts.

    Args:
        experiment: A TOML file, a bundled name such as "paper", or a dict with a file's keys.
        out: The folder for the results; by default data/runs/NAME.
        force: Whether earlier results there may be replaced.
        resume: Whether to keep the jobs that are finished there, and do the rest.
        shard: The only share of the jobs to do, such as "1/3", for `merge` to join.
        dry_run: Whether only to check the configuration, and say what would be run.
        plots: The most games that get plots of their own.
        figure_size: The size of every plot, such as "8.5x6cm".
        bare: Whether plots are drawn without their titles and notes.
        callback: A function that is given each checkpoint of each run, with its keys as attributes.
        seed: In place of the experiment's own.
        ending: In place of the experiment's own.
    """
    given = {**locals(), "callback": told_of_checkpoints(callback)}
    if isinstance(experiment, Mapping):
        given.update(experiment="experiment", text=_configuration(experiment))
    with deferring_termination(), current_code():
        return call("run", given, read_folder)


def _configuration(experiment: Mapping[str, Any]) -> str:
    import tomli_w

    try:
        return tomli_w.dumps(_without_none(plain("experiment", experiment)))
    except TypeError as error:
        raise InputError(f"the experiment cannot be written as TOML: {error}") from None


def _without_none(value: Any) -> Any:
    """TOML has no such value, so its key is left out."""
    if isinstance(value, dict):
        return {key: _without_none(item) for key, item in value.items() if item is not None}
    return [_without_none(item) for item in value] if isinstance(value, list) else value


def merge(
    shards: Iterable[PathLike],
    out: PathLike | None = None,
    *,
    force: bool = False,
    plots: int | None = None,
    figure_size: str | None = None,
    bare: bool = False,
    **limits: Unpack[Limits],
) -> Result:
    """Joins the shards of an experiment into the result that a single `run` would have given."""
    shards = [shards] if isinstance(shards, str) else shards
    return call("merge", locals(), read_folder)


def report(
    folder: PathLike,
    *,
    plots: int | None = None,
    figure_size: str | None = None,
    bare: bool = False,
    **limits: Unpack[Limits],
) -> Result:
    """Opens the folder of a run: checks it, draws its plots and report again, and gives its result."""
    return call("report", locals(), read_folder)


def init(folder: PathLike = ".", *, force: bool = False) -> Result:
    """Writes a commented `experiment` and `conjecture` to start from."""
    return call("init", locals())
