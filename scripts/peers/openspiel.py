"""The learners and the verifier against OpenSpiel, each on one core.

OpenSpiel's side is the CPU time of the work alone. Ours is that of a whole process, with its start
and its verification; only for MCTS is a process that plays no game subtracted, since it solves the
game. Each side is given the best of three tries; MCTS instead takes turns, over several seeds.
"""

import csv
import json
import math
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy
import pyspiel
from open_spiel.python import policy, rl_environment
from open_spiel.python.algorithms import best_response, tabular_qlearner

from .common import Row, duration, fastest, median_and_range, run, times

# OpenSpiel's defaults, in our terms.
SAME_Q = ["preset=textbook", "alpha=0.1", "epsilon=0.2"]
UCT_C, SIMULATIONS = 2, 100_000
SAME_MCTS = ["fresh_tree=true", "solver=false", f"c={UCT_C}", f"simulations={SIMULATIONS}"]
TRIES, MCTS_GAMES = 3, 7
SEEDS = range(1, 6)
PEER_STEP, OUR_STEP, MOST_GAMES = 5_000, 200, 1_000_000


def train(cgames: Path, game: str, agent: str, episodes: int, *settings: str) -> list[str | Path]:
    sets = [part for setting in ("symmetry=false", *settings) for part in ("--set", setting)]
    options = ["--episodes", str(episodes), "--checkpoints", "1", "--threads", "1", "--json"]
    return [cgames, "train", game, "--agent", agent, *sets, *options]


def our_seconds(command: Sequence[str | Path], check: bool = True) -> float:
    return min(run(command, check=check).cpu_seconds for _ in range(TRIES))


def peer_rate(work: Callable[[], int]) -> float:
    """Units a second, where `work` returns how many it did."""
    rates = []
    for _ in range(TRIES):
        started = time.process_time()
        rates.append(work() / (time.process_time() - started))
    return max(rates)


def rate_row(work: str, unit: str, ours: float, theirs: float) -> Row:
    cells = [f"{rate:,.0f} {unit}/s" for rate in (ours, theirs)]
    return Row(work, cells[0], f"OpenSpiel: {cells[1]}", times(ours / theirs))


class PeerQ:
    """Two of OpenSpiel's Q-learners in self-play, as in its own Tic-Tac-Toe example."""

    def __init__(self) -> None:
        self.environment = rl_environment.Environment("tic_tac_toe")
        self.agents = [tabular_qlearner.QLearner(player, 9) for player in range(2)]

    def play(self, games: int) -> int:
        for _ in range(games):
            step = self.environment.reset()
            while not step.last():
                action = self.agents[step.observations["current_player"]].step(step).action
                step = self.environment.step([action])
            for agent in self.agents:
                agent.step(step)
        return games

    def write_policy(self, states: list[Any], path: Path) -> None:
        with path.open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["position", "move", "weight"])
            for state in states:
                player, actions = state.current_player(), state.legal_actions()
                known = self.agents[player]._q_values.get(str(state.observation_tensor(player)), {})
                highest = max(known.get(action, 0.0) for action in actions)
                board = "/".join(str(state).upper().split())
                for action in actions:
                    if known.get(action, 0.0) == highest:
                        cell = f"{'abc'[action % 3]}{action // 3 + 1}"
                        writer.writerow([f"[{board}] P{player + 1} lead 0", cell, 1])


def unfinished_states() -> list[Any]:
    found, waiting = {}, [pyspiel.load_game("tic_tac_toe").new_initial_state()]
    while waiting:
        state = waiting.pop()
        if not state.is_terminal() and str(state) not in found:
            found[str(state)] = state
            waiting.extend(state.child(action) for action in state.legal_actions())
    return list(found.values())


def q_speed(cgames: Path) -> Row:
    peer, episodes = PeerQ(), 10_000_000
    theirs = peer_rate(lambda: peer.play(8_000))
    ours = episodes / our_seconds(train(cgames, "tictactoe", "q", episodes, *SAME_Q))
    work = "Q-learning on Tic-Tac-Toe, the same settings (OpenSpiel's is in Python)"
    return rate_row(work, "games", ours, theirs)


def mcts_speed(cgames: Path, game: str, peer_game: str) -> Row:
    """Games of plain UCT against itself: a fresh tree a move, and one rollout a simulation."""
    loaded = pyspiel.load_game(peer_game)

    def their_rate(seed: int) -> float:
        evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        bot = pyspiel.MCTSBot(loaded, evaluator, UCT_C, SIMULATIONS, 4000, False, seed, False)
        state, done, started = loaded.new_initial_state(), 0, time.process_time()
        while not state.is_terminal():
            root = bot.mcts_search(state)
            done += root.explore_count
            state.apply_action(root.best_child().action)
        return done / (time.process_time() - started)

    def our_rate(seed: int) -> float:
        command = [*train(cgames, game, "mcts", 1, *SAME_MCTS), "--seed", str(seed)]
        with tempfile.TemporaryDirectory() as folder:
            saved = Path(folder) / "learner.json"
            run([*command, "--save", saved])
            rows = json.loads(saved.read_text())["rows"]
        done: int = sum(entry["visits"] for row in rows for entry in row["entries"])
        if done == 0 or done % SIMULATIONS != 0:
            raise RuntimeError(f"{done} simulations are not those of a whole number of moves")
        idle = our_seconds(train(cgames, game, "mcts", 0, *SAME_MCTS))
        return done / (run(command).cpu_seconds - idle)

    turns = [(our_rate(seed), their_rate(seed)) for seed in range(1, MCTS_GAMES + 1)]
    ours, theirs = (f"{statistics.median(side):,.0f}" for side in zip(*turns, strict=True))
    return Row(
        f"MCTS on `{game}`, with a fresh tree and {SIMULATIONS:,} simulations for each move "
        "(only cgames merges transpositions)",
        f"{ours} simulations/s",
        f"OpenSpiel: {theirs} simulations/s",
        median_and_range([own / other for own, other in turns], times),
    )


def best_response_speed(cgames: Path) -> Row:
    command: list[str | Path] = [cgames, "verify", "tictactoe", "--agent", "random", "--json"]
    expected = run(command, check=False).json()["best_response"]
    game = pyspiel.load_game("tic_tac_toe")

    def respond() -> int:
        uniform, root = policy.UniformRandomPolicy(game), game.new_initial_state()
        responses = [best_response.BestResponsePolicy(game, seat, uniform) for seat in range(2)]
        if not all(map(math.isclose, [best.value(root) for best in responses], expected)):
            raise RuntimeError("the best responses disagree")
        return 1

    theirs, ours = 1 / peer_rate(respond), our_seconds([*command, "--threads", "1"], check=False)
    baseline = f"OpenSpiel, in Python, on histories and not positions: {duration(theirs)}"
    work, ratio = "Exact best response on Tic-Tac-Toe", theirs / ours
    return Row(work, duration(ours), baseline, times(ratio))


def checkpoint_share(cgames: Path, game: str, episodes: int) -> Row:
    """The part of a run that the default checkpoints add to one with the final verdict alone."""
    command: list[str | Path] = [cgames, "train", game, "--agent", "q", "--threads", "1"]
    command += ["--episodes", str(episodes)]
    whole, bare = our_seconds(command), our_seconds([*command, "--checkpoints", "1"])
    share = max(0.0, 1 - bare / whole)
    work = f"The default checkpoints in {episodes:,} games of `q` on `{game}`"
    baseline = f"one checkpoint: {duration(bare)}"
    return Row(work, duration(whole), baseline, f"{share:.0%} of the run")


def checkpoint_threads(cgames: Path, game: str) -> Row:
    """What one more checkpoint adds to a run, apart from the listing that all of them share."""

    def seconds(threads: int) -> float:
        command: list[str | Path] = [cgames, "train", game, "--agent", "q", "--episodes", "1000"]
        command += ["--set", "symmetry=false", "--threads", str(threads), "--checkpoints"]
        many, one = (fastest([*command, str(count)]).seconds for count in (101, 1))
        return (many - one) / 100

    one, two = seconds(1), seconds(2)
    work = f"A checkpoint on `{game}` without symmetry, two threads against one"
    return Row(work, duration(two), duration(one), times(one / two))


def peer_games_until_sound(cgames: Path, seed: int) -> int:
    """Rounded down to a checkpoint, which favours OpenSpiel."""
    numpy.random.seed(seed)
    states, peer = unfinished_states(), PeerQ()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "policy.csv"
        for games in range(0, MOST_GAMES, PEER_STEP):
            peer.play(PEER_STEP)
            peer.write_policy(states, path)
            verified = run([cgames, "verify", "tictactoe", "--policy", path, "--json"], check=False)
            if verified.json()["verdict"] == "sound":
                return games
    raise RuntimeError(f"OpenSpiel is not sound after {MOST_GAMES:,} games with seed {seed}")


def our_games_until_sound(cgames: Path, agent: str, settings: list[str], seed: int) -> int:
    for games in range(OUR_STEP, MOST_GAMES, OUR_STEP):
        trained = run([*train(cgames, "tictactoe", agent, games, *settings), "--seed", str(seed)])
        if trained.json()["verdict"] == "sound":
            return games
    raise RuntimeError(f"`{agent}` is not sound after {MOST_GAMES:,} games with seed {seed}")


def games_until_sound(cgames: Path) -> Iterator[Row]:
    theirs = [peer_games_until_sound(cgames, seed) for seed in SEEDS]
    for agent, settings, differences in [
        ("q", SAME_Q, "OpenSpiel's settings; the update and the tie-break differ"),
        ("q", [], "our defaults; the settings, the update and the tie-break differ"),
        ("bounds", [], "a different algorithm"),
    ]:
        ours = [our_games_until_sound(cgames, agent, settings, seed) for seed in SEEDS]
        yield Row(
            f"Games until `{agent}` is sound on Tic-Tac-Toe ({differences})",
            median_and_range(ours, "{:,.0f}".format),
            "OpenSpiel's Q-learner: " + median_and_range(theirs, "{:,.0f}".format),
            times(statistics.median(theirs) / statistics.median(ours)),
        )


def measure(cgames: Path) -> Iterator[Row]:
    yield q_speed(cgames)
    yield mcts_speed(cgames, "tictactoe", "tic_tac_toe")
    yield mcts_speed(cgames, "hex(5)", "hex(board_size=5)")
    yield best_response_speed(cgames)
    for episodes in (100_000, 1_000_000):
        yield checkpoint_share(cgames, "hexapawn & tictactoe", episodes)
    yield checkpoint_threads(cgames, "hexapawn & tictactoe")
    yield from games_until_sound(cgames)
