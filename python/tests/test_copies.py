"""Copies and pickles are equal to their originals, and go on as those do."""

import copy
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

import combined_games as cg
import numpy as np
import pytest
from test_learners import Backups, Recorder

GAME = "(nim(2) + cupcake(3)) & hexapawn"
pytestmark = pytest.mark.filterwarnings("ignore:the policy file has no rows")


def pickled(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture(params=[copy.copy, copy.deepcopy, pickled])
def duplicate(request):
    return request.param


def elsewhere(value, expression):
    """An expression in `it`, which is the value in a new process in another folder."""
    Path("elsewhere").mkdir(exist_ok=True)
    code = (
        "import pickle, sys, combined_games as cg; it = pickle.load(sys.stdin.buffer);"
        f"pickle.dump({expression}, sys.stdout.buffer)"
    )
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parent)}
    done = subprocess.run(
        [sys.executable, "-W", "error", "-c", code],
        input=pickle.dumps(value),
        stdout=subprocess.PIPE,
        cwd="elsewhere",
        env=environment,
        check=True,
    )
    return pickle.loads(done.stdout)


@pytest.mark.parametrize(
    ("agent", "settings"),
    [
        ("menace", {"symmetry": False}),
        ("q", {"search": 3, "pretrain": 5}),
        ("ntuple", {}),
        ("random", {}),
        (Recorder, {"seat": "second"}),
    ],
)
def test_a_train_result_keeps_its_policy(duplicate, agent, settings):
    game = "nim(1,2) & cupcake(4)"
    trained = cg.train(game, agent, episodes=20, checkpoints=1, settings=settings)
    twin = duplicate(trained)
    verified = cg.verify(game, twin.policy)
    assert twin == trained and (twin.model is None) == isinstance(agent, str)
    for key in ("exploitability", "optimal_share", "seat", "search"):
        assert verified[key] == pytest.approx(trained[key])
    assert twin.policy == trained.policy


def test_results_policies_and_truths_serve_in_another_process():
    Path("rival.csv").write_text("position,move,weight\n")
    own = cg.train(GAME, Backups, episodes=20, checkpoints=1)
    table = cg.train(GAME, "q", episodes=200, settings={"opponent": "rival.csv"})
    truth = cg.truth(cg.Game(GAME, like="(nim(5) + cupcake(3)) & hexapawn"), sample=9)
    figures = f"[cg.verify({GAME!r}, run.policy).optimal_share for run in it[:2]]"
    shares, observations, back = elsewhere(
        (own, table, truth), f"({figures}, it[2].observations, it[1:])"
    )
    assert shares == pytest.approx([own.optimal_share, table.optimal_share])
    assert np.array_equal(observations, truth.observations)
    assert (back[0].policy, back[1]) == (table.policy, truth)
    assert table.policy != cg.train(GAME, "q", episodes=201).policy


def test_a_truth_keeps_its_rows(duplicate):
    truth = cg.truth(GAME, sample=20)
    twin = duplicate(truth)
    assert twin == truth != cg.truth(GAME, sample=20, seed=2)
    for name in ("observations", "mask", "players", "values", "optimal", "action_margins"):
        assert np.array_equal(getattr(twin, name), getattr(truth, name))


def rollout(envs):
    steps = [envs.step(envs.sample()) for _ in range(12)]
    return [[array.tolist() for array in (*step, step.final_mask)] for step in steps]


# The first two are listed, and the others are stepped by their rules.
@pytest.mark.parametrize("game", ["cupcake(9)", "nim(2) & dud", "connect4", "chess"])
def test_a_vector_env_goes_on_alike(duplicate, game):
    envs = cg.VectorEnv(game, 3, seed=5, max_moves=7)
    step = [envs.step(envs.sample()) for _ in range(4)][-1]
    assert rollout(duplicate(envs)) == rollout(envs)
    assert np.array_equal(duplicate(step).final_mask, step.final_mask)


class Drawing:
    def __init__(self):
        self.chance = random.Random(1)

    def __call__(self, batch):
        return [self.chance.choice(it.legal_moves()) for it in batch.positions]


def episodes(env):
    seen = []
    for _ in range(25):
        action = env.action_space.sample(env.action_masks().astype(np.int8))
        _, reward, over, _, _ = env.step(action)
        seen.append((str(env.position), env.seat, reward))
        if over:
            env.reset()
    return seen


@pytest.mark.parametrize("opponent", ["random", "perfect", Drawing()])
def test_a_gymnasium_env_goes_on_alike_in_mid_game(duplicate, opponent):
    env = cg.gymnasium_env("tictactoe & nim(2)", opponent)
    env.reset(seed=3)
    env.action_space.seed(4)
    env.step(np.flatnonzero(env.action_masks())[0])
    twin = duplicate(env)
    assert twin.position == env.position != env.game.start()
    assert episodes(twin) == episodes(env)


def test_a_pettingzoo_env_goes_on_by_itself(duplicate):
    env = cg.pettingzoo_env("cupcake(3)")
    env.step(0)
    twin = duplicate(env)
    for action in (1, None, None):
        twin.step(action)
    assert (twin.agents, twin.position.result) == ([], "P")
    assert (len(env.agents), str(env.position), env.last()[1]) == (2, "[2] P2 lead 0", 0)


def test_a_match_keeps_its_moves_its_chance_and_its_file(duplicate):
    Path("rival.csv").write_text("position,move,weight\n")
    match = cg.play("nim(30) & cupcake(20)", policy="rival.csv", seed=8).play(30).play(31)
    match.undo()
    os.chdir("data")
    twin = duplicate(match)
    assert twin.play(30).play(31).moves == match.play(30).play(31).moves
    Path("../rival.csv").write_text("position,move,weight\n\n")
    with pytest.raises(cg.InputError, match="rival.csv has changed"):
        duplicate(match)


def test_a_game_keeps_its_file(duplicate):
    Path("g.csv").write_text("from,to\na,b\n")
    game = cg.Game('(graph("g.csv") + nim(2)) & graph("g.csv")', after="A:term 2 take 2")
    os.chdir("data")
    Path("g.csv").write_text("from,to\na,b\nb,c\n")
    # Each player takes the one move of a board.
    assert cg.solve(duplicate(game)).margin == elsewhere(game, "cg.solve(it).margin") == 0
    assert duplicate(game) == game and duplicate(game.start()) == game.start()
    other = cg.Game(str(game), from_=str(game.start()))
    assert other != game and repr(other) == repr(game)


def test_a_game_whose_class_has_changed_is_not_taken_for_the_new_one():
    def register(most):
        class Pile:
            def start(self):
                return 3

            def moves(self, state, player):
                return range(1, min(state, most) + 1)

            def play(self, state, player, move):
                return state - move

        cg.register_game("pile", Pile)

    register(2)
    game = cg.Game("pile + nim(1)")
    data = pickle.dumps(game)
    register(3)
    assert len(copy.deepcopy(game).start().legal_moves()) == 3
    with pytest.raises(cg.InputError, match="have changed"):
        pickle.loads(data)
    register(2)
    assert pickle.loads(data) == game


def test_a_change_shows_in_a_board_with_one_more_rule_too():
    def register(start):
        methods = {"moves": lambda _, n, player: [1][:n], "play": lambda _, n, player, move: n - 1}
        cg.register_game("row", type("Row", (), {"start": lambda _: start, **methods}))

    register(2)
    data = pickle.dumps(cg.Game("forfeit(limit(row, 5))"))
    register(3)
    with pytest.raises(cg.InputError, match="have changed"):
        pickle.loads(data)
