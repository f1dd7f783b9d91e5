"""Small questions must be quick, whatever the size of their game.

Everything runs on one thread, in CPU time. Where the product has a direct way to the same answer,
a question is measured against that.
"""

import shlex
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import chdir
from pathlib import Path
from typing import Any

import combined_games as cg

from .common import Row, duration, run, times

CLOBBER = "'clobber(\"XOOXOXX|OXXOXOO|XOXXOOX\")'"
PAWNS = [f"[Ke1 P{file}{rank} v kh8] P1" for rank in (6, 4, 2) for file in "abcd"]
PIECES = [f"[Ke1 {piece}{file}4 v kh7] P1" for file in "acdfg" for piece in "RQ"]

# Each with the direct way, if there is one.
COMMANDS = [
    ("train 'connect(4,5,4) & nim(5)' --agent q --episodes 1000", None),
    ("train 'kalah(4,3)' --agent q --episodes 100", None),
    ("train 'kalah(6,4)' --agent q --episodes 100", None),
    ("train 'othello(6,6)' --agent q --episodes 100", None),
    ("tree 'hex(4)' --depth 1", "solve 'hex(4)'"),
    ("tree 'hex(5)' --depth 1", "solve 'hex(5)'"),
    ("sweep 'kalah(m,n)' --for m=1..4 --for n=1..4", None),
    ("check 'kalah(m,n)' --for m=1..4 --for n=1..4 --then 'margin <= 1'", None),
    (f"solve {CLOBBER}", f"solve {CLOBBER} --engine search"),
    ("solve 'clobber(4,5)'", "solve 'clobber(4,5)' --engine search"),
    ("solve -- '-hex(5)'", "solve 'hex(5)'"),
    ("solve -- '-domineering(6,6)'", "solve 'domineering(6,6)'"),
    ("solve -- '-connect(5,5,4)'", "solve 'connect(5,5,4)'"),
    ("solve chess --positions pawns.csv", f"solve chess --from '{PAWNS[-1]}'"),
    ("solve chess --positions rooks-and-queens.csv", f"solve chess --from '{PIECES[-1]}'"),
    ("solve connect4 --memory 100M", "solve connect4 --memory 100M --engine search"),
    ("solve 'hex(7)' --margin-only", "solve 'hex(7)' --margin-only --engine search"),
]

# Tiny, small and middle-sized; too large to list; with loops; huge heaps.
GAMES = [
    "hexapawn & poison(4)",
    "tictactoe & cupcake(5)",
    "domineering(4,4)",
    "connect(4,4,4)",
    "kalah(4,3)",
    "hex(4)",
    "connect(4,5,4) & poison(2)",
    "hex(5)",
    "connect(5,5,4)",
    "mutorere & cupcake(3)",
    "cupcake(1000) & poison(1001)",
    "nim(100) + kayles(30)",
]
EVERY_COMMAND = [
    "solve {game}",
    "tree {game} --depth 1",
    "check {game} --then 'margin < 9'",
    "train {game} --agent q --episodes 100",
    "train {game} --agent ntuple --episodes 100",
    "verify {game} --agent random --positions start-{number}.csv",
    "play {game} --side 2",
]
# These take only some kinds of game, or none.
OTHER_COMMANDS = [
    "analyze 'hexapawn & poison(4)'",
    "analyze 'connect(4,4,4)'",
    "classes 'cupcake(n)'",
    "classes 'impartial(nodes 4)' --beside 2",
    "compare 'domineering(4,4)' 'domineering(2,8)'",
    "games",
    "grundy 0.77",
    "grundy 'nim(1000000) + kayles(500)'",
    "init study",
    "positions 'tictactoe & poison(2)'",
    "run study/experiment.toml --shard 1/1 --out part",
    "merge part --out whole",
    "report whole",
    "sweep 'hex(m,n)' --for m=1..3 --for n=1..3",
    "sweep 'tictactoe & poison(n)' --for n=1..1000",
    "value 'domineering(4,5)'",
    "verify 'hex(5)' --agent random",
    "verify 'hexapawn & tictactoe' --agent follow",
]
SHOWN = 3


def first_move(batch: cg.Batch) -> Any:
    return batch.mask & (batch.mask.cumsum(axis=1) == 1)


def step_against_perfect_play(game: str) -> None:
    env = cg.gymnasium_env(game, "perfect")
    env.reset(seed=1)
    env.step(env.action_masks().argmax())


def hints(game: str) -> None:
    cg.play(game, threads=1).hints()


FUNCTIONS: dict[str, Callable[[str], object]] = {
    "solve": lambda game: cg.solve(game, threads=1),
    "truth(sample=100)": lambda game: cg.truth(game, sample=100, threads=1),
    "verify(f)": lambda game: cg.verify(game, first_move, threads=1),
    "Solver.move_margins": lambda game: cg.Solver(game, threads=1).move_margins(
        [cg.Game(game).start()]
    ),
    "Match.hints": hints,
    "gymnasium_env": step_against_perfect_play,
    "pettingzoo_env": lambda game: cg.pettingzoo_env(game).reset(),
    "VectorEnv": lambda game: cg.VectorEnv(game, 16).sample(),
}


def command_seconds(cgames: Path, command: str) -> float:
    result = run([cgames, "--threads", "1", *shlex.split(command)], check=False)
    # A verdict of `unverified` is 3, and `play` runs out of input.
    if result.exit_code == 2 and not command.startswith("play"):
        raise RuntimeError(f"{command} was refused")
    return result.cpu_seconds


def call_seconds(function: Callable[[str], object], game: str, is_fresh: bool = True) -> float:
    if is_fresh:
        # The tables of the last game are kept until another is asked about.
        cg.solve("nim(1)")
    started = time.process_time()
    function(game)
    return time.process_time() - started


def slowest(work: str, seconds: dict[str, float]) -> Row:
    names = sorted(seconds, key=seconds.__getitem__, reverse=True)
    worst = "; ".join(f"`{name}`: {duration(seconds[name])}" for name in names[:SHOWN])
    median = duration(seconds[names[len(names) // 2]])
    return Row(f"The slowest of {len(names)} {work}", worst, "", f"median {median}")


def commands(cgames: Path) -> Iterator[Row]:
    for name, positions in [("pawns", PAWNS), ("rooks-and-queens", PIECES)]:
        Path(f"{name}.csv").write_text("\n".join(["position", *positions]))
    for number, game in enumerate(GAMES):
        Path(f"start-{number}.csv").write_text(f"position\n{cg.Game(game).start()}\n")
    for command, direct in COMMANDS:
        ours = command_seconds(cgames, command)
        if direct is None:
            yield Row(f"`{command}`", duration(ours))
            continue
        theirs = command_seconds(cgames, direct)
        against = f"`{direct}`: {duration(theirs)}"
        yield Row(f"`{command}`", duration(ours), against, f"{times(ours / theirs)} the time")
    spread = [
        command.format(game=shlex.quote(game), number=number)
        for number, game in enumerate(GAMES)
        for command in EVERY_COMMAND
    ]
    seconds = {it: command_seconds(cgames, it) for it in [*spread, *OTHER_COMMANDS]}
    yield slowest("commands on games of every size", seconds)


def functions() -> Iterator[Row]:
    for function in FUNCTIONS.values():
        # Modules are imported on first use.
        function("hexapawn")
    for name, game in [
        ("verify(f)", "connect(4,5,4)"),
        ("truth(sample=100)", "hex(4)"),
        ("truth(sample=100)", "kalah(4,3)"),
        ("gymnasium_env", "hex(4)"),
    ]:
        first, second = (call_seconds(FUNCTIONS[name], game, it) for it in (True, False))
        yield Row(f"`{name}` on `{game}`", duration(first), f"a second call: {duration(second)}")
    seconds = {
        f"{name} on {game}": call_seconds(function, game)
        for game in GAMES
        for name, function in FUNCTIONS.items()
    }
    yield slowest("Python calls on games of every size", seconds)


def measure(cgames: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        yield from commands(cgames)
        yield from functions()
