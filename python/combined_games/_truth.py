"""The truth as arrays, to train on and to test on."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral
from typing import TYPE_CHECKING, Any, Unpack

from . import _core
from ._commands import Ending, GameLike, Limits, arguments
from ._core import Batch, Position
from ._errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Truth:
    """Positions and their true values, as arrays with a row for each. Values are the mover's.

    It has the attributes of a `Batch` too, so a policy can be called on it. As `test`, it is a test set.

    Attributes:
        values: float32: 1 for a win, 0 for a draw and -1 for a loss, under best play.
        margins: int16: the mover's points minus the opponent's at the end of best play.
        action_margins: int16: the same after each action; 0 where it is not legal.
        optimal: bool: the legal actions that keep the value.
        depths: uint32: the moves that lead to it; None for positions that were given.
        distances: uint32: where play can loop, the moves until best play has gained what it gains;
            else None.
        method: How the positions were chosen: "all", "uniform", "given", or "random play" for a
            sample of a game that is not listed, which has as many at each depth as it can.
    """

    __module__ = "combined_games"

    def __init__(
        self, batch: Batch, method: str, arrays: list[NDArray[Any]], counts: list[Any]
    ) -> None:
        self.batch = batch
        self.method = method
        self.margins: NDArray[np.int16] = arrays[0]
        self.action_margins: NDArray[np.int16] = arrays[1]
        self.optimal: NDArray[np.bool_] = arrays[2]
        self.depths: NDArray[np.uint32] | None = counts[0]
        self.distances: NDArray[np.uint32] | None = counts[1]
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
    depths: range | tuple[int, int] | int | None = None,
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
        depths: Only positions after so many moves: a `range`, one number, or the first and the last.
        seed: For a sample.
    """
    positions = [positions] if isinstance(positions, str) else positions
    given = arguments(locals())
    if depths is not None:
        if positions is not None:
            raise InputError("give depths or positions, not both")
        given["first_depth"], given["last_depth"] = _ends(depths)
    batch, method, arrays, counts, stopped = _core.truth(given)
    found = Truth(batch, method, arrays, counts)
    if stopped is not None:
        stopped.result = found
        raise stopped
    return found


def _ends(depths: object) -> tuple[Any, Any]:
    if isinstance(depths, Integral):
        return depths, depths
    if isinstance(depths, range) and depths.step == 1 and depths:
        return depths[0], depths[-1]
    if isinstance(depths, tuple | list) and len(depths) == 2:
        first, last = depths
        if isinstance(first, Integral) and isinstance(last, Integral) and int(first) <= int(last):
            return first, last
    raise InputError(f"depths: expected a range such as range(10, 20), not {depths!r}")
