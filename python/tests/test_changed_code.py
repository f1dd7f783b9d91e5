"""Results of a learner or a game that has changed are never mixed."""

import combined_games as cg
import pytest


def register_learner(weight):
    class Fixed:
        def __init__(self, game, seed):
            pass

        def train(self, games):
            pass

        def policy(self, batch):
            return batch.mask * weight

    cg.register_learner("fixed", Fixed)


def register_game(tokens):
    class Row:
        def start(self):
            return tokens

        def moves(self, state, player):
            return [1][:state]

        def play(self, state, player, move):
            return state - 1

    cg.register_game("line", Row)


@pytest.mark.parametrize(
    ("register", "experiment", "name"),
    [
        (register_learner, {"games": ["nim(2)"], "agents": ["fixed"]}, "the learner fixed"),
        (register_game, {"games": ["line & nim(2)"], "agents": ["q"]}, "line"),
        (register_game, {"conjectures": ["claims.toml"]}, "the game line"),
    ],
)
def test_resume_and_merge_refuse_a_change(register, experiment, name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "claims.toml").write_text("[[claims]]\ngame = 'line'\nthen = 'outcome == N'")
    experiment = {**experiment, "runs": 2, "episodes": 5}
    register(1)
    first = cg.run(experiment, shard="1/2", out="first")
    register(1)
    assert cg.run(experiment, shard="1/2", out="first", resume=True).resumed == first.jobs

    register(2)
    with pytest.raises(cg.InputError, match=f"the code of {name}"):
        cg.run(experiment, shard="1/2", out="first", resume=True)
    cg.run(experiment, shard="2/2", out="second")
    with pytest.raises(cg.InputError, match=f"the code of {name}"):
        cg.merge(["first", "second"], out="merged")
