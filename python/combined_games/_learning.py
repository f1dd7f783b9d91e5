"""Training, verifying, and the truth to train on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any, Unpack

from . import _core
from ._commands import (
    Ending,
    GameLike,
    Limits,
    PathLike,
    Player,
    arguments,
    call,
    listed,
    read_folder,
)
from ._commands import settings as spell_settings
from ._core import Batch, Position
from ._errors import InputError
from ._learners import LearnerFactory, Watch, current_code
from ._results import Result
from ._signals import deferring_termination

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PolicyLike = Callable[[Batch], Any] | PathLike


def verify(
    game: GameLike,
    policy: PolicyLike | None = None,
    *,
    load: PathLike | None = None,
    search: int | None = None,
    seat: Player | None = None,
    positions: PathLike | None = None,
    effort: int | None = None,
    search_only: bool = False,
    seed: int | None = None,
    ending: Ending | None = None,
    from_: str | None = None,
    after: str | None = None,
    **limits: Unpack[Limits],
) -> Result:
    """Judges a policy against the exact truth: its `verdict`, `exploitability` and `refutation`.

    A function gets a `Batch`, and only of positions that it can reach. It gives a row of weights for
    each: an array or a tensor with a column for each action, or else a list with a move, or a dict
    from moves to weights, for each. A move is played in proportion to its weight. The same position
    must get the same weights every time: one that draws its moves raises `InputError`.

    >>> round(verify("tictactoe", lambda batch: batch.mask).exploitability, 4)
    0.9598

    Args:
        game: Text in the notation, a `Game` or a `Position`.
        policy: Such a function, a `Policy`, a CSV file of position,move,weight, or "random",
            "perfect" or "follow".
        load: In place of a policy, a learner that `train` has saved.
        search: Simulations for each move, on top of the policy.
        seat: The only seat to judge.
        positions: A CSV file of positions, with or without labels, to score it on instead.
        effort: In a game too large to list, it plays and searches this many times as much.
        search_only: Whether to judge by sampling and search, as in a game that no table holds.
        seed: It matters only in a game too large to list, where games are sampled.
    """
    return call("verify", locals())


def train(
    game: GameLike,
    agent: str | LearnerFactory | None = None,
    *,
    episodes: int | None = None,
    steps: int | None = None,
    settings: Mapping[str, object] | None = None,
    checkpoints: int | Iterable[int] | None = None,
    seed: int | None = None,
    load: PathLike | None = None,
    save: PathLike | None = None,
    out: PathLike | None = None,
    force: bool = False,
    ending: Ending | None = None,
    from_: str | None = None,
    after: str | None = None,
    **limits: Unpack[Limits],
) -> Result:
    """Trains one learner, and holds it against the exact truth.

    The result has the keys of `verify`, the frames `checkpoints` and `openings`, and `policy`, which
    `verify`, `play` and the environments take. For a learner of your own, `model` is its object.
    With `save`, the learner is saved as it stands even if a limit or a signal stops the training.

    Args:
        agent: A built-in kind such as "q", a registered name, or a `Learner` class.
        episodes: The games to play; by default 100,000. With `load`, the further games.
        steps: In place of `episodes`, the calls of the rules to train for.
        settings: The agent's own, such as {"epsilon": 0.1, "opponent": "random"}.
        checkpoints: How many times to verify on the way, or the numbers of games to verify after.
        load: A saved learner to go on from, with its own settings and seed.
        save: A file to save the learner in.
        out: A folder for CSV files, the policy, the learner, plots and a report.
        force: Whether earlier results at `out` or `save` may be replaced.
    """
    given = dict(locals())
    watch = Watch(game, agent)
    given.update(agent=watch.kind, settings=spell_settings(settings, watch.kind))
    if agent is None and load is None:
        raise InputError('give an agent, such as "q", or a saved learner to load')
    if episodes is not None and steps is not None:
        raise InputError("give episodes or steps, not both")
    if isinstance(checkpoints, Iterable) and not isinstance(checkpoints, str):
        given.update(checkpoints=None, checkpoints_at=listed("checkpoints", checkpoints))

    def finish(result: Result, answer: _core.Answer) -> None:
        read_folder(result)
        model = watch.adapter.learner if watch.adapter else None
        vars(result).update(policy=answer.take_policy(watch.adapter), model=model)

    with deferring_termination() if save or out else nullcontext(), current_code(), watch:
        return call("train", given, finish)


class Truth:
    """Positions and their true values, as arrays with a row for each. Values are the mover's.

    It has the attributes of a `Batch` too, so a policy can be called on it.

    Attributes:
        values: float32: 1 for a win, 0 for a draw and -1 for a loss, under best play.
        margins: int16: the mover's points minus the opponent's at the end of best play.
        action_margins: int16: the same after each action; 0 where it is not legal.
        optimal: bool: the legal actions that keep the value.
        method: How the positions were chosen: "all", "uniform", "given", or "random play" for a
            sample of a game that is not listed, which has as many at each depth as it can.
    """

    __module__ = "combined_games"

    def __init__(self, batch: Batch, method: str, arrays: list[NDArray[Any]]) -> None:
        self.batch = batch
        self.method = method
        self.margins: NDArray[np.int16] = arrays[0]
        self.action_margins: NDArray[np.int16] = arrays[1]
        self.optimal: NDArray[np.bool_] = arrays[2]
        self.values: NDArray[np.float32] = self.margins.clip(-1, 1).astype("float32")

    @property
    def observations(self) -> NDArray[np.float32]:
        return self.batch.observations

    @property
    def mask(self) -> NDArray[np.bool_]:
        return self.batch.mask

    @property
    def players(self) -> NDArray[np.int8]:
        return self.batch.players

    @property
    def positions(self) -> list[Position]:
        return self.batch.positions

    def __len__(self) -> int:
        return len(self.batch)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Truth):
            return NotImplemented
        return (self.method, self.batch) == (other.method, other.batch)

    def __hash__(self) -> int:
        return hash(self.batch)

    def __repr__(self) -> str:
        return f"<Truth of {len(self):,} positions ({self.method})>"


def truth(
    game: GameLike,
    *,
    sample: int | None = None,
    positions: Iterable[Position | str] | None = None,
    seed: int | None = None,
    ending: Ending | None = None,
    from_: str | None = None,
    after: str | None = None,
    **limits: Unpack[Limits],
) -> Truth:
    """Observations and masks with their true values and optimal moves, for supervised learning.

    By default it has every reachable position in which somebody is to move. If a limit comes while
    they are solved, the `result` of the `LimitError` is a `Truth` of those that were.

    Args:
        sample: So many different positions: drawn uniformly in a small game, and else by depth.
        positions: These positions, in this order.
        seed: For a sample.
    """
    positions = [positions] if isinstance(positions, str) else positions
    batch, method, arrays, stopped = _core.truth(arguments(locals()))
    found = Truth(batch, method, arrays)
    if stopped is not None:
        stopped.result = found
        raise stopped
    return found
