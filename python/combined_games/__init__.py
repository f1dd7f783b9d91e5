"""Train any model on combined games, and have it judged exactly.

A combined game is several small two-player games played at once: move on any one board, and
whoever wins most boards wins.

>>> import combined_games as cg
>>> cg.solve("hexapawn & poison(4)").margin
0
>>> cg.verify("tictactoe", lambda batch: batch.mask).verdict
'wrong'

Each command of `cgames` is a function. Games are written in the notation that `games()` shows.
"""

from ._commands import Limits
from ._core import VERSION as _VERSION
from ._core import Batch, Game, Move, Policy, Position
from ._environments import gymnasium_env, pettingzoo_env
from ._errors import Error, InputError, InputWarning, LimitError
from ._experiments import init, merge, report, run
from ._explore import explore
from ._learners import Learner, LostGame, register_learner
from ._learning import match, train, verify
from ._match import Hint, Match, play
from ._open_spiel import from_open_spiel, open_spiel_policy
from ._q_tables import q_policy
from ._results import Result
from ._rules import Rules, register_game
from ._search import Search, Searched
from ._solver import Solver
from ._solving import (
    analyze,
    check,
    classes,
    compare,
    games,
    grundy,
    positions,
    solve,
    sweep,
    tree,
    value,
)
from ._truth import Truth, truth
from ._vector import Step, VectorEnv

__version__: str = _VERSION

__all__ = [
    "Batch",
    "Error",
    "Game",
    "Hint",
    "InputError",
    "InputWarning",
    "Learner",
    "LimitError",
    "Limits",
    "LostGame",
    "Match",
    "Move",
    "Policy",
    "Position",
    "Result",
    "Rules",
    "Search",
    "Searched",
    "Solver",
    "Step",
    "Truth",
    "VectorEnv",
    "analyze",
    "check",
    "classes",
    "compare",
    "explore",
    "from_open_spiel",
    "games",
    "grundy",
    "gymnasium_env",
    "init",
    "match",
    "merge",
    "open_spiel_policy",
    "pettingzoo_env",
    "play",
    "positions",
    "q_policy",
    "register_game",
    "register_learner",
    "report",
    "run",
    "solve",
    "sweep",
    "train",
    "tree",
    "truth",
    "value",
    "verify",
]
