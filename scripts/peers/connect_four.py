"""Connect Four against two solvers made for it, neither with an opening book. Every side finds the
outcome alone, and not how soon the game ends.

PONS_SETS may name a folder with Pascal Pons's test sets, as files `connect4_pons_L2_R2.csv` and
so on, with the columns `moves` and `score`. PONS_SOLVER may name a build of his solver.
"""

import csv
import os
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bitbully import bitbully_core

from .common import Row, duration, run, times
from .solver import cost, solve

GAME = "connect(6,7,4)"
# The peers would take an hour over the whole of the hard set.
SETS = {
    "L2_R2": ("middle games, medium", 1000),
    "L1_R2": ("openings, medium", 1000),
    "L1_R3": ("openings, hard", 100),
}

# Gives the mover's result after each line of moves, and the CPU time that that took.
Solver = Callable[[list[str]], tuple[list[int], float]]


def sign(number: int) -> int:
    return (number > 0) - (number < 0)


def by_bitbully(lines: list[str]) -> tuple[list[int], float]:
    solver, results = bitbully_core.BitBullyCore(), []
    started = time.process_time()
    for line in lines:
        board = bitbully_core.BoardCore()
        for column in line:
            board.play(int(column) - 1)
        wins = solver.negamax(board, 0, 1, 0) > 0
        results.append(1 if wins else -(solver.negamax(board, -1, 0, 0) < 0))
    return results, time.process_time() - started


def by_pons(lines: list[str]) -> tuple[list[int], float]:
    def children_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    command, started = [os.path.abspath(os.environ["PONS_SOLVER"]), "-w"], children_seconds()
    # It looks for its book in the working folder.
    with tempfile.TemporaryDirectory() as empty:
        asked = "".join(f"{line}\n" for line in lines)
        said = subprocess.run(
            command, input=asked, capture_output=True, text=True, cwd=empty, check=True
        )
    results = [sign(int(line.split()[1])) for line in said.stdout.splitlines()]
    return results, children_seconds() - started


def by_cgames(cgames: Path, lines: list[str]) -> tuple[list[int], float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "positions.csv"
        path.write_text("\n".join(["moves", *lines]))
        result = run(solve(cgames, GAME, "--positions", str(path), "--threads", "1"))
    rows = result.json()["rows"]
    return [row["margin"] * (-1) ** len(row["moves"]) for row in rows], result.cpu_seconds


def one_set(cgames: Path, folder: Path, name: str) -> Row:
    kind, count = SETS[name]
    with (folder / f"connect4_pons_{name}.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))[:count]
    solvers: dict[str, Solver] = {"cgames": lambda lines: by_cgames(cgames, lines)}
    solvers |= {"BitBully": by_bitbully} | ({"Pons": by_pons} if os.getenv("PONS_SOLVER") else {})
    seconds = {}
    for solver, answer in solvers.items():
        results, seconds[solver] = answer([row["moves"] for row in rows])
        if results != [sign(int(row["score"])) for row in rows]:
            raise RuntimeError(f"{solver} disagrees with the labels of {name}")
    ours = seconds.pop("cgames")
    return Row(
        f"{len(rows):,} positions of Pons's set {name} ({kind}), on one thread",
        duration(ours),
        "; ".join(f"{peer}: {duration(theirs)}" for peer, theirs in seconds.items()),
        "; ".join(times(theirs / ours) for theirs in seconds.values()),
    )


def empty_board(cgames: Path) -> Iterator[Row]:
    two = run(solve(cgames, GAME, "--margin-only", "--memory", "4G", "--threads", "2"))
    small = ["--engine", "search", "--memory", "100M", "--threads", "1"]
    one = run(solve(cgames, GAME, "--margin-only", *small))
    results, theirs = by_bitbully([""])
    if not results == [two.json()["margin"]] == [one.json()["margin"]]:
        raise RuntimeError("BitBully disagrees on the empty board")
    for work, ours in [
        (f"The outcome of `{GAME}` on one thread, in about BitBully's memory", one),
        ("The same on two threads, in up to 4 GB", two),
    ]:
        baseline = f"BitBully, on one thread: {duration(theirs)}"
        yield Row(work, cost(ours), baseline, times(theirs / ours.seconds))
    whole = run(solve(cgames, GAME, "--memory", "4G"))
    yield Row("The same with every best move and a line", cost(whole))


def measure(cgames: Path) -> Iterator[Row]:
    yield from empty_board(cgames)
    if folder := os.getenv("PONS_SETS"):
        yield from (one_set(cgames, Path(folder), name) for name in SETS)
