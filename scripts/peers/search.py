"""The search on large games, against the first release, and on two threads against one."""

import csv
import tempfile
from collections.abc import Iterator
from pathlib import Path

from .common import Row, Run, fastest, released, run, times
from .solver import cost, solve, two_threads, within

AGAINST_THE_RELEASE = [
    "domineering(7,7)",
    "kalah(6,3,emptycapture)",
    "hexapawn(6,6)",
    "misere(nim(10)+nim(20)+nim(30)+nim(40))",
    "nim(2000) & nim(3000)",
]
LARGE = ["hex(6)", "domineering(8,8)", "copies(tictactoe, 5)", "connect(5,5,4) & tictactoe"]
SHARED = ["connect(5,7,4)", "kalah(5,4)", "hexapawn(6,7)", "domineering(8,6)"]
OUTCOMES = Path(__file__).resolve().parents[2] / "data/reference/outcomes-large.csv"
MEGABYTES = 16 * 1024


def against_the_release(cgames: Path, before: Path, game: str) -> Row:
    theirs = run(solve(before, game))
    ours, alone = (fastest(solve(cgames, game, "--threads", count), 5) for count in "21")
    if any(ours.json()[key] != theirs.json()[key] for key in ("margin", "best_moves")):
        raise RuntimeError(f"the releases disagree on {game}")
    two, one = (times(theirs.seconds / result.seconds) for result in (ours, alone))
    baseline = f"the first release: {cost(theirs)}"
    return Row(f"`{game}`", cost(ours), baseline, f"{two}; on one thread {one}")


def published_outcomes(cgames: Path) -> Iterator[Row]:
    solved: dict[str, dict[str, Run]] = {}
    with OUTCOMES.open(newline="") as file:
        for row in csv.DictReader(file):
            game = row["game"]
            result = run(solve(cgames, game, "--margin-only", "--memory", f"{MEGABYTES}M"))
            if result.json()["outcome"] != row["outcome"]:
                raise RuntimeError(f"{game} does not have its published outcome")
            solved.setdefault(game.partition("(")[0], {})[game] = result
    for name, results in solved.items():
        slowest = sorted(results, key=lambda game: -results[game].seconds)[:2]
        shown = "; ".join(f"`{game}`: {cost(results[game])}" for game in slowest)
        yield Row(f"The two slowest of the {len(results)} published outcomes of `{name}`", shown)


def measure(cgames: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        before = released(Path(folder))
        yield from (against_the_release(cgames, before, game) for game in AGAINST_THE_RELEASE)
    yield from (within(cgames, game, MEGABYTES) for game in LARGE)
    yield from (two_threads(cgames, game, "search") for game in SHARED)
    yield from published_outcomes(cgames)
