"""What does and does not count as a change of a learner."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from combined_games import _code

SOURCE = """
import argparse, dataclasses, functools
import numpy as np

RATE = 0.5
LAYERS = {"hidden": [64, 64], "kinds": {"a", "b", "c"}, "start": np.arange(3)}
UNUSED = 1
options = argparse.Namespace(decay=0.25, shard=1)

@dataclasses.dataclass
class Shape:
    width: int = 7

@functools.cache
def helper(x, power=2):
    return x**power * RATE

class Base:
    def policy(self, batch):
        return [helper(it) for it in batch.mask if it in {"x", "y", "z"}]

class Mine(Base):
    bonus = 3

    def train(self, games):
        # first
        self.net = np.ones(LAYERS["hidden"]) * options.decay * Shape().width
"""
REPORT = "\nfrom combined_games import _code\nprint(_code.digest(Mine))\n"


def digest(source):
    names = {"__name__": "__main__"}
    exec(source, names)  # noqa: S102
    return _code.digest(names["Mine"])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("0.5", "0.6"),
        ("[64, 64]", "[64, 32]"),
        ("arange(3)", "arange(1, 4)"),
        ('"b"', '"d"'),
        ("0.25", "0.75"),
        ("= 7", "= 8"),
        ("power=2", "power=3"),
        ("x**power", "x*power"),
        ('"y"', '"w"'),
        ("bonus = 3", "bonus = 4"),
        ("np.ones", "np.zeros"),
    ],
)
def test_a_change_in_what_it_uses_shows(old, new):
    assert digest(SOURCE.replace(old, new)) != digest(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"),
    [("UNUSED = 1", "UNUSED = 2\n\n"), ("shard=1", "shard=2"), ("# first", '"""Trains."""')],
)
def test_other_changes_do_not(old, new):
    assert digest(SOURCE.replace(old, new)) == digest(SOURCE)


def test_it_is_the_same_in_every_process_with_or_without_a_file():
    Path("mine.py").write_text(SOURCE)
    printed = {
        subprocess.check_output(
            [sys.executable, "-c", code + REPORT],
            env={**os.environ, "PYTHONHASHSEED": str(seed)},
            text=True,
        ).strip()
        for seed, code in enumerate([SOURCE, SOURCE, "from mine import Mine"])
    }
    assert printed == {digest(SOURCE)}
