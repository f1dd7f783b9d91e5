"""The engine `auto` against the best of the others, on games of every kind."""

import statistics
from pathlib import Path

from .common import Row, Run, duration, fastest, run, times
from .solver import solve

GAMES = [
    # Lone boards.
    "tictactoe",
    "mnk(4,4,4)",
    "connect(5,4,4)",
    "connect(5,6,4)",
    "hex(5)",
    "hexapawn(5,5)",
    "domineering(6,6)",
    "kalah(4,4)",
    "othello(4,4)",
    "clobber(3,4)",
    "nogo(3,4)",
    "kayles(30)",
    "wythoff(100,150)",
    "takeaway(200000)",
    "misere(hex(3,4))",
    "misere(connect(4,4,4))",
    "misere(domineering(5,5))",
    "misere(kayles(20))",
    # Sums.
    "nim(5) + domineering(4,4)",
    "domineering(4,4) + domineering(3,5) + kayles(6)",
    "misere(nim(10)+nim(20)+nim(30)+nim(40))",
    "misere(kayles(8) + kayles(9) + nim(5))",
    # Small boards side by side.
    "hexapawn & poison(4)",
    "hexapawn & tictactoe & poison(10)",
    "hex(3) & domineering(4,4) & tictactoe",
    "hexapawn & tictactoe & domineering(3,4) & poison(7)",
    "misere(tictactoe) & misere(hex(3)) & hexapawn",
    "kalah(3,2) & tictactoe & nim(5)",
    'clobber(2,4) & nogo(2,4) & toppling("XOXXO")',
    "tictactoe & hex(3) & tictactoe",
    "cutcake(4,5) & domineering(3,4) & hexapawn",
    # Copies.
    "copies(tictactoe, 3)",
    "copies(tictactoe, 4)",
    "copies(hexapawn, 8)",
    "copies(hex(3), 3)",
    "copies(domineering(3,4), 5)",
    "copies(poison(30), 20)",
    "copies(cupcake(20), 6)",
    # Heaps.
    "nim(2000) & nim(3000)",
    "misere(nim(1000)) & nim(1500)",
    "nim(100) & nim(200) & nim(300)",
    "nim(500) & tictactoe",
    "tictactoe & poison(30000)",
    "cupcake(3000) & subtraction(3001, [1,3,4])",
    "kayles(15) & kayles(16) & cupcake(9)",
    # A large board beside a small one.
    "connect(4,4,4) & tictactoe",
    "connect(4,5,4) & poison(5)",
    "domineering(5,5) & hexapawn",
    "hexapawn(4,4) & tictactoe",
    "mnk(3,4,3) & hex(3) & poison(4)",
]
RIVALS = ["search", "table", "plain"]
ALLOWANCE = 0.05


def best_of_three(cgames: Path, game: str, *options: str) -> Run:
    runs = [run(solve(cgames, game, *options), check=False) for _ in range(3)]
    return min(runs, key=lambda result: (result.exit_code, result.seconds))


def compare(cgames: Path, game: str) -> tuple[float, float]:
    """The time of `auto`, and that of the quickest engine. A slower one is not waited for."""
    auto = fastest(solve(cgames, game))
    best = auto.seconds
    for engine in RIVALS:
        rival = best_of_three(cgames, game, "--engine", engine, "--timeout", f"{best + 0.02:.3f}")
        if rival.exit_code == 0:
            if rival.json()["margin"] != auto.json()["margin"]:
                raise RuntimeError(f"the engines disagree on {game}")
            best = min(best, rival.seconds)
    return auto.seconds, best


def measure(cgames: Path) -> list[Row]:
    seconds = {game: compare(cgames, game) for game in GAMES}
    excess = {game: (auto - ALLOWANCE) / best for game, (auto, best) in seconds.items()}
    worst = max(GAMES, key=excess.__getitem__)
    median = statistics.median(auto / best for auto, best in seconds.values())
    auto, best = map(duration, seconds[worst])
    return [
        Row(
            f"`auto` against the quickest engine on {len(GAMES)} games; at its worst, `{worst}`",
            auto,
            best,
            f"{times(excess[worst])} the time, plus {duration(ALLOWANCE)}; median {times(median)}",
        )
    ]
