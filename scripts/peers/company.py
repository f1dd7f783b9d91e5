"""Large boards beside others, Chess endings of four pieces, and Domineering against Obsequi.

OBSEQUI_SOLVER may name a build of Nathan Bullock's solver.
"""

import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .common import Row, children_seconds, duration, median_and_range, run, times
from .solver import cost, solve

PAWNS = 'chess("8/8/8/8/3K4/8/P3k1p1/8")'
GAMES = [
    "domineering(6,6) + nim(1)",
    *(f"connect(6,7,4) & {heap}({size})" for heap in ("poison", "cupcake") for size in range(1, 5)),
    "kalah(3,2) & othello(4,4) & checkers(4,4)",
    'chess("8/8/8/2Q5/8/1k6/1r2K3/8")',
    PAWNS,
    f"{PAWNS} & cupcake(4)",
    "hex(8)",
    "domineering(9,9)",
]
DOMINEERING = [(8, 8), (6, 10), (10, 6), (6, 11), (11, 6), (7, 10), (13, 4)]
TURNS = 3


def against_obsequi(cgames: Path, obsequi: str, rows: int, columns: int) -> Row:
    game = f"domineering({rows},{columns})"
    ours, theirs = [], []
    for _ in range(TURNS):
        own = run(solve(cgames, game, "--margin-only", "--threads", "1"))
        started = children_seconds()
        asked = f"solve rows {rows} cols {columns} bits 24 V\n"
        said = subprocess.run([obsequi], input=asked, capture_output=True, text=True, check=True)
        theirs.append(children_seconds() - started)
        ours.append(own.cpu_seconds)
        if ("winner V" in said.stdout) != (own.json()["margin"] == 1):
            raise RuntimeError("Obsequi disagrees on the empty board")
    return Row(
        f"The outcome of `{game}` on one thread",
        duration(statistics.median(ours)),
        f"Obsequi: {duration(statistics.median(theirs))}",
        median_and_range([peer / own for peer, own in zip(theirs, ours, strict=True)], times),
    )


def measure(cgames: Path) -> Iterator[Row]:
    if obsequi := os.getenv("OBSEQUI_SOLVER"):
        for rows, columns in DOMINEERING:
            yield against_obsequi(cgames, obsequi, rows, columns)
    for game in GAMES:
        found = run(solve(cgames, game, "--margin-only", "--memory", "16G"))
        yield Row(f"The margin of `{game}`", cost(found))
