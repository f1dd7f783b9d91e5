"""Connect Four against three solvers made for it, none with an opening book. Every side finds the
outcome alone, and not how soon the game ends.

PONS_SETS may name a folder with Pascal Pons's test sets, as files `connect4_pons_L2_R2.csv` and
so on, with the columns `moves` and `score`. PONS_SOLVER may name a build of his solver, and
STEININGER_SOLVER one of Christophe Steininger's, as docs/development/performance.md describes it.
"""

import csv
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from bitbully import bitbully_core

from .common import Row, children_seconds, duration, median_and_range, run, times
from .solver import cost, solve

GAME = "connect(6,7,4)"
ONE_THREAD = ["--threads", "1"]
SMALL = [*ONE_THREAD, "--memory", "100M"]
TURNS = 3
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


def by_program(command: list[str], lines: list[str]) -> tuple[list[int], float]:
    """The program reads a line of moves at a time, and prints a line that ends with its score."""
    started = children_seconds()
    # Each looks for its book in the working folder.
    with tempfile.TemporaryDirectory() as empty:
        asked = "".join(f"{line}\n" for line in lines)
        said = subprocess.run(
            command, input=asked, capture_output=True, text=True, cwd=empty, check=True
        )
    results = [sign(int(line.split()[-1])) for line in said.stdout.splitlines()]
    return results, children_seconds() - started


def built(variable: str, *options: str) -> Solver | None:
    path = os.getenv(variable)
    return partial(by_program, [os.path.abspath(path), *options]) if path else None


def by_cgames(cgames: Path, options: list[str], lines: list[str]) -> tuple[list[int], float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "positions.csv"
        path.write_text("\n".join(["moves", *lines]))
        result = run(solve(cgames, GAME, "--positions", str(path), *options))
    rows = result.json()["rows"]
    return [row["margin"] * (-1) ** len(row["moves"]) for row in rows], result.cpu_seconds


def one_set(ours: Solver, peers: dict[str, Solver], folder: Path, name: str) -> Row:
    kind, count = SETS[name]
    with (folder / f"connect4_pons_{name}.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))[:count]
    seconds = {}
    for solver, answer in {"cgames": ours, **peers}.items():
        results, seconds[solver] = answer([row["moves"] for row in rows])
        if results != [sign(int(row["score"])) for row in rows]:
            raise RuntimeError(f"{solver} disagrees with the labels of {name}")
    own = seconds.pop("cgames")
    return Row(
        f"{len(rows):,} positions of Pons's set {name} ({kind}), on one thread",
        duration(own),
        "; ".join(f"{peer}: {duration(theirs)}" for peer, theirs in seconds.items()),
        "; ".join(times(theirs / own) for theirs in seconds.values()),
    )


def empty_board(cgames: Path) -> Iterator[Row]:
    two = run(solve(cgames, GAME, "--margin-only", "--memory", "4G", "--threads", "2"))
    one = run(solve(cgames, GAME, "--margin-only", "--engine", "search", *SMALL))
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


def empty_board_by_turns(cgames: Path, steininger: Solver) -> Row:
    ours, theirs = [], []
    for _ in range(TURNS):
        own = run(solve(cgames, GAME, "--margin-only", "--engine", "search", *SMALL))
        results, seconds = steininger([""])
        if results != [own.json()["margin"]]:
            raise RuntimeError("Steininger's solver disagrees on the empty board")
        ours.append(own.cpu_seconds)
        theirs.append(seconds)
    return Row(
        f"The outcome of `{GAME}` on one thread, in 100 MB",
        duration(statistics.median(ours)),
        f"Steininger: {duration(statistics.median(theirs))}",
        median_and_range([peer / own for peer, own in zip(theirs, ours, strict=True)], times),
    )


def pons_sets(ours: Solver, peers: dict[str, Solver]) -> Iterator[Row]:
    if folder := os.getenv("PONS_SETS"):
        yield from (one_set(ours, peers, Path(folder), name) for name in SETS)


def against_steininger(cgames: Path) -> Iterator[Row]:
    if steininger := built("STEININGER_SOLVER"):
        yield empty_board_by_turns(cgames, steininger)
        yield from pons_sets(partial(by_cgames, cgames, SMALL), {"Steininger": steininger})


def measure(cgames: Path) -> Iterator[Row]:
    yield from against_steininger(cgames)
    yield from empty_board(cgames)
    peers: dict[str, Solver] = {"BitBully": by_bitbully}
    if pons := built("PONS_SOLVER", "-w"):
        peers["Pons"] = pons
    yield from pons_sets(partial(by_cgames, cgames, ONE_THREAD), peers)
