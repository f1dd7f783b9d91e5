"""Every command on work that is far too large: does it keep to --memory and --timeout?"""

import shlex
import tempfile
from pathlib import Path

from .common import Row, Run, duration, run

TIMEOUT_SECONDS = 1

EXPERIMENT = """
games = ["cutcake(50,50)", "copies(poison(3),500)", "hexapawn & tictactoe & tictactoe"]
agents = ["q", "mcts"]
episodes = 1e9
runs = 2
"""

# A name in braces is a file that `prepare` writes.
OVERSIZED = [
    "solve 'nim(15000000) & poison(2)'",
    "solve 'copies(poison(3),500)'",
    "solve 'copies(tictactoe,7)' --engine search",
    "solve 'cutcake(50,50) & hexapawn' --engine plain",
    "solve 'nim(3000) & nim(3001) & nim(3002)' --engine table",
    "solve 'graph(\"{chain}\") & poison(900)'",
    "solve 'connect(7,8,4)' --engine search --positions {openings}",
    "solve 'checkers(6,4) & checkers(4,4) & hexapawn'",
    "solve 'cupcake(3000) & cupcake(3001) & mutorere'",
    "solve 'checkers(5,6)' --engine plain",
    "train 'chess & tictactoe' --agent mcts --episodes 1e9",
    "train 'cutcake(50,50)' --agent q",
    "train 'brussels(1000000)' --agent mcts --episodes 2",
    "train 'hex(7) + hex(7)' --agent menace --episodes 1e9",
    "train 'connect(6,7,4)' --agent bounds --episodes 1e9",
    "verify 'cutcake(50,50)' --agent random",
    "verify 'copies(tictactoe,3)' --agent follow",
    "play 'cutcake(50,50) & kalah(6,4)' --side 2",
    "positions 'kayles(300) & hexapawn'",
    "tree 'cutcake(50,50) & tictactoe' --depth 9",
    "analyze 'domineering(7,7)'",
    "value 'domineering(8,8)'",
    "compare 'hex(6)' 'cutcake(9,9) + hex(5)'",
    "grundy 0.6 --up-to 1e8",
    "check 'kayles(n) & nim(m)' --for n=1..900 --for m=1..900 --then 'margin < 9'",
    "sweep 'nim(a) & nim(b) & nim(c)' --for a=1..900 --for b=1..900 --for c=1..9",
    "run {experiment} --out {out} --force --threads 8",
]


def prepare(folder: Path) -> list[list[str]]:
    """Writes the files, and gives each command's arguments."""
    contents = {
        "chain": "from,to\n" + "".join(f"{node},{node + 1}\n" for node in range(1_500_000)),
        "openings": "moves\n1\n2\n",
        "experiment": EXPERIMENT,
    }
    for name, text in contents.items():
        (folder / name).write_text(text)
    paths = {name: folder / name for name in [*contents, "out"]}
    return [[word.format(**paths) for word in shlex.split(command)] for command in OVERSIZED]


def limited(cgames: Path, arguments: list[str], megabytes: int, seconds: float) -> Run:
    limits = ["--memory", f"{megabytes}M", "--timeout", str(seconds), "--json"]
    return run([cgames, *arguments, *limits], check=False)


def measure(cgames: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        commands = prepare(Path(folder))
        timed = [limited(cgames, arguments, 8192, TIMEOUT_SECONDS) for arguments in commands]
        small = [limited(cgames, arguments, 200, 10) for arguments in commands]
    late = max(result.seconds for result in timed) - TIMEOUT_SECONDS
    peak = max(result.megabytes for result in small)
    work = f"{len(commands)} oversized commands"
    return [
        Row(f"{work} with `--timeout {TIMEOUT_SECONDS}`", f"the last ends {duration(late)} late"),
        Row("The same with `--memory 200M`", f"the largest peak is {peak:.0f} MB"),
    ]
