"""Trains a small Q-learner on the output of `cgames positions`, and has cgames verify it.

A pattern for bringing an agent from any language. It needs only the standard library. From Python
itself, the package `combined_games` does this without any files: see docs/manual/python.md.
Example: python3 scripts/python_agent.py "hexapawn & poison(4)" --episodes 20000
"""

import argparse
import csv
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

RESULTS = {"N": 1.0, "D": 0.0, "P": -1.0}


@dataclass
class Game:
    """The rules alone: the true outcome of an unfinished position is not kept."""

    start: str
    moves: dict[str, dict[str, str]]  # position -> move -> next position
    side: dict[str, int]  # position -> 1 if Player 1 is to move, else -1
    result: dict[str, float]  # finished position -> Player 1's result


Values = dict[str, dict[str, float]]  # position -> move -> value for the mover


def read_game(listing: str) -> Game:
    rows = list(csv.DictReader(listing.splitlines()))
    game = Game(rows[0]["position"] if rows else "", {}, {}, {})
    for row in rows:
        game.moves.setdefault(row["position"], {})[row["move"]] = row["next"]
        game.side[row["position"]] = 1 if row["player"] == "1" else -1
    for row in rows:
        if row["next"] not in game.moves:
            game.result[row["next"]] = RESULTS[row["outcome"]]
    return game


def best_moves(values: dict[str, float]) -> list[str]:
    highest = max(values.values())
    return [move for move, value in values.items() if value == highest]


def train(game: Game, episodes: int, epsilon: float, chance: random.Random) -> Values:
    values: Values = {}
    for _ in range(episodes if game.moves else 0):
        position, played = game.start, []
        while position in game.moves:
            here = values.setdefault(position, dict.fromkeys(game.moves[position], 0.0))
            move = chance.choice(list(here) if chance.random() < epsilon else best_moves(here))
            played.append((position, move))
            position = game.moves[position][move]
        # Values pass back as Player 1's, because after a skip the players do not alternate.
        worth = game.result[position]
        for position, move in reversed(played):
            values[position][move] = game.side[position] * worth
            worth = game.side[position] * max(values[position].values())
    return values


def write_policy(values: Values, path: Path) -> None:
    with path.open("x", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["position", "move", "weight"])
        for position, here in values.items():
            writer.writerows([position, move, 1] for move in best_moves(here))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="tictactoe")
    parser.add_argument("--episodes", type=int, default=50_000)
    parser.add_argument("--epsilon", type=float, default=0.5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--policy", type=Path, default=Path("policy.csv"), help="the file to write")
    parser.add_argument("--cgames", default="cgames", help="the binary (default: on the PATH)")
    arguments = parser.parse_args()
    if os.path.lexists(arguments.policy):
        parser.error(f"{arguments.policy} already exists; name another file with --policy")
    if not os.access(arguments.policy.parent, os.W_OK):
        parser.error(f"cannot write to {arguments.policy.parent}; name another file with --policy")

    command = [arguments.cgames, "positions", arguments.game]
    try:
        listed = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    except OSError as error:
        parser.error(f"cannot run {arguments.cgames} ({error.strerror}); name it with --cgames")
    if listed.returncode != 0:
        return listed.returncode
    game, chance = read_game(listed.stdout), random.Random(arguments.seed)
    write_policy(train(game, arguments.episodes, arguments.epsilon, chance), arguments.policy)
    command = [arguments.cgames, "verify", arguments.game, "--policy", arguments.policy]
    return subprocess.run(command, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
