"""The explorer's page, from Python."""

from __future__ import annotations

import contextlib
import os
import webbrowser
from collections.abc import Mapping
from typing import Unpack

from . import _core
from ._commands import Ending, GameLike, Limits, PathLike, arguments
from ._commands import settings as spell_settings
from ._errors import InputError
from ._learners import LearnerFactory, Watch, current_code
from ._learning import PolicyLike


def explore(
    game: GameLike | PathLike | None = None,
    policy: PolicyLike | None = None,
    *,
    agent: str | LearnerFactory | None = None,
    load: PathLike | None = None,
    episodes: int = 100_000,
    settings: Mapping[str, object] | None = None,
    search: int | None = None,
    port: int | None = None,
    open_browser: bool = True,
    seed: int | None = None,
    ending: Ending | None = None,
    from_: str | None = None,
    after: str | None = None,
    **limits: Unpack[Limits],
) -> None:
    """Shows a game in a browser, with each move's true value and a policy's choice beside it.

    It prints its address, and returns at Ctrl-C or when a notebook's kernel is interrupted.

    Args:
        game: A game, or the `Path` of a run's folder. Without one, the page offers the catalogue.
        policy: Anything that `verify` takes.
        agent: In place of a policy, a learner to train first, with its `episodes` and `settings`.
        load: In place of either, a saved learner.
        search: Simulations that the policy runs for each move.
        port: 0 is any that is free. By default it is 8214, if that is free.
        limits: `timeout` holds for each of the page's questions.
    """
    given = arguments(locals())
    opponents = (policy is not None) + (load is not None) + (agent is not None or bool(settings))
    if isinstance(game, os.PathLike):
        given.update(game=None, folder=game)
    if opponents > (given["game"] is not None):
        raise InputError("give a game with one of a policy, an agent, or a learner to load")

    def ready(address: str) -> None:
        print(address, flush=True)
        if open_browser:
            webbrowser.open(address)

    with current_code(), Watch(None, agent, is_match=True) as watch:
        given.update(agent=watch.kind or "perfect", settings=spell_settings(settings, watch.kind))
        with contextlib.suppress(KeyboardInterrupt):
            _core.explore(given, ready)
