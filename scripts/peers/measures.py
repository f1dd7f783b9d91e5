"""What it costs to measure a model: its exact exploitability, and its blunder rate at a checkpoint."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import combined_games as cg
import numpy as np

from .common import Row, duration

GAMES = ["connect(4,5,4)", "connect(5,5,4)", "connect(4,5,4) & nim(1,3,5)"]
CHECKPOINTS = 20


class Network:
    """Plays the likeliest move of random weights, and keeps its own time."""

    def __init__(self, game: cg.Game) -> None:
        random = np.random.default_rng(1)
        self.first = random.normal(size=(game.observation_size, 64)).astype(np.float32)
        self.second = random.normal(size=(64, game.action_count)).astype(np.float32)
        self.seconds = 0.0

    def __call__(self, batch: cg.Batch) -> Any:
        observations, mask, started = batch.observations, batch.mask, time.perf_counter()
        scores = np.where(mask, np.maximum(observations @ self.first, 0) @ self.second, -np.inf)
        self.seconds += time.perf_counter() - started
        return scores.argmax(1)[:, None] == np.arange(mask.shape[1])


def measure(_: Path) -> Iterator[Row]:
    for game in GAMES:
        network, started = Network(cg.Game(game)), time.perf_counter()
        if cg.verify(game, network).exploitability is None:
            raise RuntimeError(f"the exploitability on {game} is not exact")
        seconds = time.perf_counter() - started - network.seconds
        yield Row(f"Exact exploitability of a network on `{game}`", duration(seconds))
    trained = cg.train("connect4", "ntuple", episodes=20_000, checkpoints=CHECKPOINTS, test=1000)
    each = trained.timings.verifying_seconds.diff()
    yield Row(
        "A checkpoint of `ntuple` on Connect Four, with 1,000 test positions from all depths",
        duration(each.median()),
        f"the last, with its evidence: {duration(each.iloc[-1])}",
    )
