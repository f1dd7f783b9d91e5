"""The Gymnasium environment."""

from typing import Any

import numpy as np
from gymnasium import Env
from gymnasium.envs.registration import EnvSpec
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from . import _core, _spaces
from ._commands import GameLike, arguments
from ._errors import InputError
from ._learning import PolicyLike
from ._match import Match
from ._vector import MAX_MOVES, checked_moves

Observation = NDArray[np.float32]


class GymnasiumEnv(Env[Observation, np.int64], _spaces.Copyable):
    """See `gymnasium_env`. `position` is where the game stands, and `seat` is the agent's."""

    metadata = {"render_modes": _spaces.RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: GameLike,
        opponent: PolicyLike = "random",
        seat: int | None = None,
        render_mode: str | None = None,
        max_moves: int = MAX_MOVES,
    ) -> None:
        if seat not in (None, 1, 2):
            raise InputError(f"seat: expected 1, 2 or None, not {seat!r}")
        self.game = _spaces.playable(game, render_mode)
        self.max_moves = checked_moves(max_moves)
        self.render_mode = render_mode
        self.observation_space = _spaces.observation_space(self.game)
        self.action_space = Discrete(self.game.action_count)
        given = {"game": self.game, "opponent": opponent, "seat": seat}
        self.spec = EnvSpec(
            "CombinedGames-v0", f"{__name__}:GymnasiumEnv", kwargs={**given, "max_moves": max_moves}
        )
        self._seats = [seat] if seat else [1, 2]
        self.seat = self._seats[0]
        self._match = Match(arguments({"game": self.game, "policy": opponent, "side": self.seat}))
        self._is_playing = False

    @property
    def position(self) -> _core.Position:
        return self._match.position

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions.

        If the game ended before the agent's first move, action 0 stands for seeing the result.
        """
        mask = self.position.mask() & (self.position.player == self.seat)
        mask[0] |= self._is_playing and not mask.any()
        return mask

    def _standing(self) -> tuple[bool, bool, list[float]]:
        # The opponent stops short only if it might move for ever.
        is_stalled = self.position.player != self.seat
        moves = self.max_moves if is_stalled else self._match._match.length
        return _core.standing(self.position, moves, self.max_moves)

    def _is_over(self) -> bool:
        return any(self._standing()[:2])

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self.seat = self._seats[self.np_random.integers(len(self._seats))]
        self._match._match.restart(self.seat, int(self.np_random.integers(2**63)))
        self._is_playing = True
        return self._see()

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._is_playing:
            raise ResetNeeded("no game is being played: call reset()")
        if not self.action_space.contains(action):
            raise InputError(f"action: expected one of {self.action_space}, not {action!r}")
        is_open = not self._is_over()
        is_illegal = is_open and not self.action_masks()[action]
        if is_open and not is_illegal:
            self._match.play(int(action))
        self._is_playing = not self._is_over() and not is_illegal
        observation, information = self._see()
        information["illegal"] = is_illegal
        if is_illegal:
            return observation, -1.0, True, False, information
        terminated, truncated, rewards = self._standing()
        return observation, rewards[self.seat - 1], terminated, truncated, information

    def _see(self) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        mask = self.action_masks().astype(np.int8)
        information = {
            "action_mask": mask,
            "seat": self.seat,
            **_spaces.information(self.position, self._is_over()),
        }
        return self.position.observe(self.seat), information

    def render(self) -> Any:
        return _spaces.render(self.position, self.render_mode)
