"""Prints the table of exact results in docs/research/chess.md, in about two minutes.

Example: python3 scripts/chess_tables.py target/release/cgames
"""

import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

# Each other board, with its start as a position spells it.
BESIDE = {
    "tictactoe": ".../.../...",
    "hexapawn": "BBB/.../WWW",
    "takeaway(1)": "1",
    "takeaway(2)": "2",
    "cupcake(3)": "3",
    "cupcake(4)": "4",
    "poison(1)": "1",
    "poison(2)": "2",
}
Square = tuple[int, int]


def name(square: Square) -> str:
    return f"{'abcdefgh'[square[0]]}{square[1] + 1}"


def endings() -> Iterator[str]:
    """The legal positions with White to move and a pawn on files a to d. The others mirror them."""
    squares = list(product(range(8), range(8)))
    for pawn, white, black in product(product(range(4), range(1, 7)), squares, squares):
        apart = max(abs(white[0] - black[0]), abs(white[1] - black[1])) > 1
        in_check = abs(black[0] - pawn[0]) == 1 and black[1] == pawn[1] + 1
        if apart and not in_check and pawn not in (white, black):
            yield f"[K{name(white)} P{name(pawn)} v K{name(black)}]"


def solve(cgames: str, *arguments: str | Path) -> str:
    command = [cgames, "solve", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def margins(cgames: str, game: str, rest: str) -> list[int]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "positions.csv"
        file.write_text("position\n" + "".join(f"{ending} {rest}\n" for ending in endings()))
        rows = csv.DictReader(solve(cgames, game, "--positions", file).splitlines())
        return [int(row["margin"]) for row in rows]


def main(cgames: str) -> None:
    white, black = (margins(cgames, "chess", turn) for turn in ("P1", "P2"))
    kinds = {
        "Won whoever moves": (1, 1),
        "Won only with White to move": (1, 0),
        "Won only with Black to move": (0, 1),
        "Drawn": (0, 0),
    }
    alone = list(zip(white, black, strict=True))
    heads = (f"{words} ({2 * alone.count(kind):,})" for words, kind in kinds.items())
    print(f"| Beside | Its own margin | {' | '.join(heads)} |\n" + "|---" * 6 + "|")
    for game, start in BESIDE.items():
        own = json.loads(solve(cgames, game, "--json"))["margin"]
        together = margins(cgames, f"chess & {game}", f"[{start}] P1")
        cells = []
        for kind in kinds.values():
            found = [margin for margin, it in zip(together, alone, strict=True) if it == kind]
            each = [f"{it:+}: {2 * found.count(it):,}" for it in sorted(set(found), reverse=True)]
            cells.append("; ".join(each).replace("+0", "0"))
        print(f"| `{game}` | {own:+} | {' | '.join(cells)} |".replace("+0", "0"), flush=True)


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "cgames")
