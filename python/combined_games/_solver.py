"""A solver that remembers."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, Self, Unpack

from . import _core
from ._commands import Ending, GameLike, Limits, arguments
from ._results import Result
from ._solving import solve

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

PositionLike = _core.Position | str


class Solver(_core.Solver):
    """Answers exactly for one game, and keeps its tables from one question to the next.

    >>> solver = Solver("tictactoe")
    >>> corner = solver.game.start().play("a1")
    >>> solver.move_margins([corner])[0]["b2"]
    0

    It can stand for its game in `solve`, `truth`, `verify`, `train`, `tree` and `play`, which then
    use its tables. Its limits are the defaults of all those calls. A copy has empty tables.
    """

    __module__ = "combined_games"
    limits: Limits

    def __new__(
        cls,
        game: GameLike,
        *,
        ending: Ending | None = None,
        from_: str | None = None,
        after: str | None = None,
        **limits: Unpack[Limits],
    ) -> Self:
        given = {"game": game, "ending": ending, "from_": from_, "after": after, "limits": limits}
        solver = super().__new__(cls, arguments(given))
        solver.limits = limits
        return solver

    def solve(
        self,
        position: PositionLike | None = None,
        *,
        margin_only: bool = False,
        **limits: Unpack[Limits],
    ) -> Result:
        """What `solve` gives, from the start or from a position."""
        start = None if position is None else str(position)
        return solve(self, from_=start, margin_only=margin_only, **limits)

    def margins(
        self, positions: Iterable[PositionLike], **limits: Unpack[Limits]
    ) -> NDArray[np.int16]:
        """For each position, Player 1's points minus Player 2's at the end of best play.

        Many positions are solved far sooner together than one by one.
        """
        return self._margins(self._question(positions, limits))

    def move_margins(
        self, positions: Iterable[PositionLike], **limits: Unpack[Limits]
    ) -> list[dict[str, int]]:
        """For each position, the same after each move, by its name. For arrays, see `truth`."""
        return [dict(moves) for moves in self._move_margins(self._question(positions, limits))]

    def _question(self, positions: Iterable[PositionLike], limits: Limits) -> dict[str, Any]:
        listed = [positions] if isinstance(positions, PositionLike) else positions
        return arguments({"game": self, "positions": listed, "limits": limits})

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Solver, **self.limits), (self.game,)

    def __repr__(self) -> str:
        return f"Solver({self.game!r})"
