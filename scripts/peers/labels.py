"""Labelling Connect Four for supervised learning, on every core, without a cache and then with one."""

import tempfile
import time
from pathlib import Path

import combined_games as cg

from .common import Row, duration, times

POSITIONS = 100_000


def label(cache: str) -> tuple[float, cg.Truth]:
    started = time.perf_counter()
    truth = cg.truth(cg.Solver("connect4"), sample=POSITIONS, cache=cache)
    return time.perf_counter() - started, truth


def measure(_: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as cache:
        (cold, first), (warm, second) = label(cache), label(cache)
        megabytes = sum(file.stat().st_size for file in Path(cache).iterdir()) / 2**20
    if (first.action_margins != second.action_margins).any():
        raise RuntimeError("the cache has changed an answer")
    return [
        Row(
            f"`truth` on {POSITIONS:,} positions of Connect Four, with every move valued",
            duration(cold),
            f"again, from a cache of {megabytes:.0f} MB: {duration(warm)}",
            times(cold / warm),
        )
    ]
