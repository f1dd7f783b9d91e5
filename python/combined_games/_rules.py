"""Games written in Python."""

from __future__ import annotations

import inspect
import json
import reprlib
from collections.abc import Callable, Hashable, Iterable
from numbers import Integral
from typing import Any, Protocol, TypeVar, overload

from . import _code, _core
from ._errors import InputError, refusal

MOST_STATES = 2_000_000


class Rules(Protocol):
    """One board, for `register_game`. The arguments in the notation go to its `__init__`.

    A state is any hashable value. In a combined game a player may move twice running on a board, so
    a state must not say whose turn it is: each method is told the player, 1 or 2. Every line of play
    must end, unless the class sets `can_loop = True`. Endless play then draws the board.

    The last player to move wins, unless it has the first of these optional methods:

    - `result(state)`: the winner, 1 or 2; 0 for a draw; or `None` while play goes on. A board on
      which nobody can move and that has no result is drawn.
    - `spell(state)`: one line that tells it from all others; by default, `str(state)`.
    - `draw(state)`: a picture, as text.
    - `observe(state, player)`: a row or a grid of small whole numbers, from that player's side. Each
      number above 0 gets a plane of the observation. By default, the states are numbered.
    """

    def start(self) -> Hashable:
        """The first state."""

    def moves(self, state: Any, player: int, /) -> Iterable[Any]:
        """The player's moves. `str` of each is its name."""

    def play(self, state: Any, player: int, move: Any, /) -> Hashable:
        """The state after a move. `state` itself must not change."""


Factory = TypeVar("Factory", bound=Callable[..., Rules])


@overload
def register_game(
    name: str, rules: Factory, *, example: str | None = None, most_states: int = MOST_STATES
) -> Factory: ...
@overload
def register_game(
    name: str, *, example: str | None = None, most_states: int = MOST_STATES
) -> Callable[[Factory], Factory]: ...
def register_game(
    name: str,
    rules: Callable[..., Rules] | None = None,
    *,
    example: str | None = None,
    most_states: int = MOST_STATES,
) -> Any:
    """Adds a `Rules` class to the notation of this process. It also serves as a decorator.

    Each board is listed once, when it is first named. After that, no Python code is run for it.

    Args:
        name: Its name in the notation.
        rules: The class. Its docstring is what `games()` says of it.
        example: How `games()` writes it, such as "corner(3,5)".
        most_states: A board with more is refused.
    """
    if not isinstance(name, str):
        raise InputError('give the name first, as in register_game("mine", Mine)')
    if rules is None:
        return lambda rules: register_game(name, rules, example=example, most_states=most_states)
    if not callable(rules):
        raise InputError(f"{name}: give the game's class, not an object of it")
    words = " ".join((rules.__doc__ or "A game written in Python.").split())
    _core.register_game(
        name,
        words,
        example or name,
        _code.digest(rules),
        lambda given: Lister(name, rules, given, most_states),
    )
    return rules


def spell(value: object) -> str:
    """`str`, but with sets in order, which is otherwise another in each process."""
    if isinstance(value, frozenset):
        return "{" + ", ".join(sorted(map(spell, value))) + "}"
    if type(value) is tuple:
        return "(" + ", ".join(map(_spell_item, value)) + ")"
    return str(value) if str(value).strip() else repr(value)


def _spell_item(value: object) -> str:
    return repr(value) if isinstance(value, str) else spell(value)


class Lister:
    """Numbers a board's states in the order that they are met, and describes each."""

    def __init__(self, name: str, factory: Callable[..., Rules], text: str, most: int) -> None:
        given = [tuple(it) if isinstance(it, list) else it for it in json.loads(text)]
        self.name = f"{name}({text[1:-1]})" if given else name
        self.most_states = most
        try:
            inspect.signature(factory).bind(*given)
        except TypeError as error:
            raise InputError(f"{self.name} has the wrong arguments: {error}") from None
        self.rules: Any = self.guard("__init__", factory, *given)
        for method in ("start", "moves", "play"):
            if not self.has(method):
                raise InputError(f"the class of {name} has no method `{method}`")
        self.declares_results = self.has("result")
        self.can_loop = bool(getattr(self.rules, "can_loop", False))
        self.states: list[Hashable] = []
        self.numbers: dict[Hashable, int] = {}
        self.number(self.ask("start"), "start")

    def has(self, method: str) -> bool:
        return callable(getattr(self.rules, method, None))

    def fault(self, method: str, given: tuple[Any, ...], what: str) -> InputError:
        return InputError(f"in {self.name}, {method}({', '.join(map(reprlib.repr, given))}) {what}")

    def guard(self, method: str, function: Callable[..., Any], *given: Any) -> Any:
        try:
            return function(*given)
        except MemoryError as error:
            raise refusal() from error
        except Exception as error:
            raise self.fault(method, given, f"raised {type(error).__name__}: {error}") from error

    def ask(self, method: str, *given: Any) -> Any:
        return self.guard(method, getattr(self.rules, method), *given)

    def number(self, state: Any, method: str, *given: Any) -> int:
        try:
            number = self.numbers.setdefault(state, len(self.states))
        except TypeError as error:
            what = f"gave the unhashable state {reprlib.repr(state)}; use a tuple or a frozenset"
            raise self.fault(method, given, what) from error
        if number == len(self.states):
            hasher: object = type(state).__hash__
            if hasher is object.__hash__ and state is not None:
                what = f"gave {state!r}, which equals no other state; use a tuple or a frozen class"
                raise self.fault(method, given, what)
            self.states.append(state)
        return number

    def listed_moves(self, state: Hashable, player: int) -> list[Any]:
        moves = self.rules.moves(state, player)
        return sorted(moves, key=spell) if isinstance(moves, set | frozenset) else list(moves)

    def exits(self, state: Hashable, player: int) -> list[tuple[str, int]]:
        exits = []
        for move in self.guard("moves", self.listed_moves, state, player):
            given = (state, player, move)
            exits.append((spell(move), self.number(self.ask("play", *given), "play", *given)))
        return exits

    def winner(self, state: Hashable) -> int | None:
        winner = self.ask("result", state) if self.declares_results else None
        if winner is None:
            return None
        if isinstance(winner, bool) or not isinstance(winner, Integral) or winner not in (0, 1, 2):
            what = f"gave {winner!r}; give the winner, 1 or 2, or 0 for a draw, or None"
            raise self.fault("result", (state,), what)
        return int(winner)

    def grid(self, state: Hashable, player: int) -> list[bytes]:
        if not self.has("observe"):
            return []
        seen = self.ask("observe", state, player)
        try:
            rows = seen.tolist() if hasattr(seen, "tolist") else list(seen)
            is_flat = not rows or not isinstance(rows[0], Iterable)
            return [bytes(list(row)) for row in ([rows] if is_flat else rows)]
        except (TypeError, ValueError) as error:
            what = "must give a row or a grid of whole numbers from 0 to 255"
            raise self.fault("observe", (state, player), what) from error

    def describe(self, number: int) -> tuple[Any, ...]:
        state = self.states[number]
        spelling = str(self.ask("spell", state)) if self.has("spell") else spell(state)
        picture = self.ask("draw", state) if self.has("draw") else []
        lines = picture.splitlines() if isinstance(picture, str) else list(map(str, picture))
        winner = self.winner(state)
        exits = [self.exits(state, player) if winner is None else [] for player in (1, 2)]
        return spelling, lines, winner, exits, [self.grid(state, player) for player in (1, 2)]
