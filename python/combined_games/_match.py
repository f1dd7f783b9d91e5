"""A game against an opponent, a move at a time."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from . import _core
from ._commands import Ending, GameLike, Limits, PathLike, Player, arguments
from ._commands import settings as spell_settings
from ._errors import InputError
from ._learners import LearnerFactory, Watch, current_code
from ._learning import PolicyLike
from ._results import read_json


class Hint(NamedTuple):
    """A move, the true margin after it, and whether no move is better."""

    move: str
    margin: int
    best: bool


def _digest(path: Path) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Match:
    """A game in progress, from `play`. The opponent moves by itself."""

    __module__ = "combined_games"

    def __init__(self, given: dict[str, Any]) -> None:
        # A copy sets the opponent up again, from the same arguments and the same files.
        self._given = dict(given)
        self._digests: dict[str, str | None] = {}
        self._start(None)
        self._given["game"] = self.position.game
        self._given.update(ending=None, from_=None, after=None, progress=None)
        for name in ("policy", "load"):
            path = str(given[name]) if isinstance(given.get(name), str | os.PathLike) else ""
            if os.path.isfile(path) and not _core.is_built_in_agent(path):
                self._given[name] = Path(path).absolute()
                self._digests[name] = _digest(self._given[name])

    def _start(self, history: object) -> None:
        given = self._given
        with Watch(None, given.get("agent"), is_match=True) as watch:
            settings = spell_settings(given.get("settings"), watch.kind)
            given = {**given, "agent": watch.kind or "perfect", "settings": settings}
            self._match = _core.Match(given, history)

    def __getstate__(self) -> tuple[Any, ...]:
        return self._given, self._digests, self._match.history()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._given, self._digests, history = state
        for name, digest in self._digests.items():
            if _digest(self._given[name]) != digest:
                raise InputError(f"{self._given[name]} has changed since the match began")
        self._start(history)

    @property
    def position(self) -> _core.Position:
        """The position now. You are to move, unless the game is over."""
        return self._match.position

    @property
    def moves(self) -> list[str]:
        """Both players' moves so far."""
        return list(read_json(self._match.json()).moves)

    @property
    def outcome(self) -> str | None:
        """`None` until the game is over. Then "N" if Player 1 has won, "P" if Player 2 has, or "D"."""
        return self.position.result

    @property
    def margin(self) -> int | None:
        """Player 1's points minus Player 2's, once the game is over."""
        return self.position.lead if self.outcome else None

    def play(self, move: _core.Move | str | int) -> Match:
        """Makes your move, given as a `Move`, its name or its action, and lets the opponent reply."""
        self._match.play(move)
        return self

    def undo(self) -> bool:
        """Takes back your last move and the replies to it. Gives whether there was one."""
        return self._match.undo()

    def hints(self) -> list[Hint]:
        """The true value of every legal move."""
        return [Hint(*hint) for hint in self._match.hints()]

    def __repr__(self) -> str:
        return f"{self.position.draw()}\n\n{self.position}"

    def _repr_html_(self) -> str:
        return self.position._repr_html_()


def play(
    game: GameLike,
    agent: str | LearnerFactory | None = None,
    *,
    policy: PolicyLike | None = None,
    load: PathLike | None = None,
    side: Player = 1,
    episodes: int = 100_000,
    settings: Mapping[str, object] | None = None,
    search: int | None = None,
    seed: int | None = None,
    ending: Ending | None = None,
    from_: str | None = None,
    after: str | None = None,
    **limits: Unpack[Limits],
) -> Match:
    """Starts a game against an opponent.

    >>> play("tictactoe").play("a1").moves
    ['a1', 'b2']

    Args:
        agent: "perfect" (the default), "random", "follow", "human", or a learner to train first.
        policy: In place of an agent, anything that `verify` takes.
        load: In place of either, a saved learner.
        side: The player that you are.
        episodes: The games that a learner trains for.
        settings: The learner's own.
        search: Simulations that the opponent runs for each move, on top of its policy.
    """
    given = arguments(locals())
    if (policy is not None) + (load is not None) + (agent is not None or bool(settings)) > 1:
        raise InputError("give a policy or an agent, not both, or else a learner to load")
    with current_code():
        return Match(given)
