import json
import random
from pathlib import Path

import combined_games as cg
import pandas as pd
import pytest


@cg.register_learner("backups")
class Backups:
    """Plays at random, and backs values up along each game. It uses the global generator."""

    def __init__(self, game, seed, optimism=0):
        random.seed(seed)
        self.game, self.unknown, self.values = game, optimism, {}

    def value(self, position, move):
        after = position.play(move)
        margin = self.values.get(str(after), self.unknown) if after.player else after.lead
        return margin if position.player == 1 else -margin

    def train(self, games):
        steps = 0
        for _ in range(games):
            line = [self.game.start()]
            while moves := line[-1].legal_moves():
                line.append(line[-1].play(random.choice(moves)))
            for position in reversed(line[:-1]):
                best = max(self.value(position, move) for move in position.legal_moves())
                self.values[str(position)] = best if position.player == 1 else -best
            steps += len(line) - 1
        return {"steps": steps}

    def policy(self, batch):
        def best(position):
            return max(position.legal_moves(), key=lambda move: self.value(position, move))

        return [best(position) for position in batch.positions]

    def save(self):
        return json.dumps(self.values).encode()

    def restore(self, saved):
        self.values = json.loads(saved)


EXPERIMENT = {
    "runs": 2,
    "episodes": 60,
    "checkpoints": [1, 5],
    "plots": None,
    "games": [{"game": "cupcake(n)", "for": {"n": "1..9"}}],
    "agents": [{"kind": "backups", "optimism": [0, 1]}, {"kind": "bounds"}],
}


def test_a_python_learner_gets_all_of_an_experiment_and_feeds_a_sweep():
    run = cg.run(EXPERIMENT, out="first", plots=1)
    name = "backups(optimism=0)"
    own = run.verdicts[run.verdicts.agent == name]
    assert (len(own), set(own.verdict)) == (18, {"sound"})
    curve = run.stats.query("agent == @name and game == 'cupcake(1)' and run == 1")
    assert (list(curve.episodes), list(curve.steps)) == ([1, 5, 60], [1, 5, 60])
    assert name in set(run.cross_play.player_1) & set(run.summary.agent)
    assert name in Path(run.report).read_text()
    assert cg.verify("cupcake(9)", Path("first", own.policy.iloc[-1])).verdict == "sound"

    rules = {sweep.agent: sweep.conjecture for sweep in cg.sweep(run).sweeps}
    assert "n % 3 == 0" in json.dumps(rules[name])
    again = cg.run(EXPERIMENT, out="again", plots=0, threads=4)
    pd.testing.assert_frame_equal(again.stats, run.stats)


def test_train_gives_the_object_back_and_it_can_be_saved():
    game = cg.Game("cupcake(7)", like="cupcake(30)")
    trained = cg.train(game, Backups, episodes=50, save="saved.json")
    assert trained.model.game == game
    # A player who is left three tokens loses.
    assert trained.model.values["[3] P2 lead 0"] == 1
    loaded = cg.train(game, load="saved.json", episodes=0)
    assert (loaded.verdict, loaded.episodes) == ("sound", 50)
    assert cg.play(game, policy=loaded.policy, side=2).moves == ["take 1"]


def changed(**methods):
    return type("Changed", (Backups,), methods)


@pytest.mark.parametrize(
    ("learner", "keywords", "cause"),
    [
        (Backups, {"settings": {"optimsm": 1}}, "optimsm"),
        (Backups, {"steps": 10, "episodes": None}, "train_steps"),
        (Backups, {"settings": {"pretrain": 3}}, "game=None"),
        (changed(train=lambda self, games: 0.25), {}, "gave 0.25"),
        (changed(train=lambda self, games: {"steps": -1}), {}, "whole numbers"),
        (changed(policy=None), {}, "no method `policy`"),
        (changed(save=lambda self: "text"), {"save": "saved.json"}, "not bytes"),
        (Backups(None, 1), {}, "give the learner's class"),
    ],
)
def test_a_learner_that_does_not_fit_is_told_why(learner, keywords, cause):
    with pytest.raises(cg.InputError, match=cause):
        cg.train("cupcake(2) & nim(1)", learner, **{"episodes": 5, **keywords})


def test_an_exception_ends_a_run_which_can_then_be_resumed():
    def fail_once(self, games):
        if self.game.boards == ["cupcake(3)"] and not failed:
            failed.append(self)
            raise OverflowError("the loss is too large")
        return Backups.train(self, games)

    failed = []
    cg.register_learner("fragile", changed(train=fail_once))
    experiment = {**EXPERIMENT, "agents": ["fragile"], "runs": 1}
    with pytest.raises(OverflowError, match="too large"):
        cg.run(experiment, out="out")
    resumed = cg.run(experiment, out="out", resume=True, plots=0)
    assert resumed.resumed > 0 and resumed["verdicts"]["sound"] == 9


def test_a_learner_that_draws_its_moves_is_not_judged_but_can_be_played_against():
    drawing = changed(
        policy=lambda self, batch: [random.choice(it.legal_moves()) for it in batch.positions]
    )
    for settings in ({}, {"search": 4}):
        with pytest.raises(cg.InputError, match="draws its moves"):
            cg.train("cupcake(4)", drawing, episodes=2, settings=settings)
    assert len(cg.play("cupcake(9)", drawing, episodes=2, side=2).moves) == 1


class Recorder(Backups):
    def __init__(self, game, seed, **settings):
        super().__init__(game, seed)
        self.settings = settings


def test_settings_reach_a_learner_as_they_are_and_are_saved_so():
    given = {"layers": [64, 64], "net": {"act": "relu", "p": [0.5, None]}, "cap": None, "on": True}
    given.update(id="007", rate="1e-3", flag="true", text="[1]", odd=' a="é"\\−', one=1.0, no="")
    trained = cg.train("cupcake(3)", Recorder, episodes=5, settings=given, save="saved.json")
    assert repr(trained.model.settings) == repr(given)
    made = []
    cg.register_learner(
        trained.agent, lambda *given, **own: made.append(own) or Recorder(*given, **own)
    )
    cg.verify("cupcake(3)", load="saved.json")
    assert repr(made) == repr([given])

    made.clear()
    agent = {"kind": trained.agent, "width": [8, 16], "id": "007"}
    cg.run({"games": ["cupcake(1)"], "agents": [agent], "runs": 1, "episodes": 1}, "out", plots=0)
    assert made == [{"width": 8, "id": "007"}, {"width": 16, "id": "007"}]


@pytest.mark.parametrize("value", [print, {1: 2}, float("nan"), 2**70])
def test_a_setting_that_cannot_be_saved_is_refused(value):
    with pytest.raises(cg.InputError, match="`odd` cannot be saved"):
        cg.train("cupcake(3)", Recorder, settings={"odd": value})


def test_a_class_does_not_take_the_place_of_a_registered_namesake():
    registered, given = (type("PPO", (Backups,), {}) for _ in range(2))
    cg.register_learner("ppo", registered)
    assert type(cg.train("cupcake(3)", given, episodes=1, save="saved.json").model) is given
    assert type(cg.train("cupcake(3)", "ppo", episodes=1).model) is registered
    assert type(cg.train("cupcake(3)", load="saved.json", episodes=1).model) is given


def test_settings_keep_their_types_when_training_goes_on():
    given = {"layers": [64, 64], "id": "64", "text": "[1]"}
    cg.train("cupcake(3)", Recorder, episodes=5, settings=given, save="saved.json")
    assert cg.train("cupcake(3)", load="saved.json", episodes=5).model.settings == given
