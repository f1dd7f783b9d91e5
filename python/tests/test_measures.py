import json
from pathlib import Path

import combined_games as cg
import numpy as np
import pytest

GAME = "hexapawn & poison(3)"


def softmax(batch):
    width = batch.mask.shape[1]
    weights = np.random.default_rng(1).normal(size=(batch.observations.shape[1], width))
    return np.exp(batch.observations @ weights / 3) * batch.mask


def value(batch):
    return np.tanh(batch.observations.sum(axis=1) / 5 - 3)


@cg.register_learner("logging")
class Logging:
    def __init__(self, game, seed, layers=(), optimiser=None):
        self.game, self.games = game, 0
        self.size = sum(layers) + (optimiser or {}).get("rate", 0)

    def train(self, games):
        self.games += games
        return {"steps": games, "loss": np.float32(1 / self.games), "size": self.size}

    def policy(self, batch):
        assert batch.observations.shape[1] == self.game.observation_size
        return batch.mask

    def values(self, batch):
        return np.zeros(batch.mask.shape)

    def save(self):
        return json.dumps(self.games).encode()

    def restore(self, saved):
        self.games = json.loads(saved)


def test_the_figures_agree_with_a_count_from_the_positions():
    game, rows = cg.Game(GAME), cg.positions(GAME).rows
    decisive = rows.groupby("position", sort=False).filter(lambda moves: not moves.optimal.all())
    groups = dict(list(decisive.groupby("position", sort=False)))
    batch = cg.truth(game, positions=list(groups))
    blunders, errors = [], []
    for position, weights, own in zip(batch.positions, softmax(batch), value(batch), strict=True):
        moves = groups[str(position)]
        actions = [move.action for move in position.legal_moves()]
        blunders.append(weights[actions][~moves.optimal.to_numpy()].sum() / weights.sum())
        result = {"N": 1, "D": 0, "P": -1}[moves[moves.optimal].outcome.iloc[0]]
        errors.append(abs(own - (result if position.player == 1 else -result)))
    for test in ["all", cg.truth(game), 10**6]:
        found = cg.verify(game, softmax, values=value, test=test)
        assert found.test_positions == len(groups) == len(found.mistakes)
        assert found.blunder_rate == pytest.approx(np.mean(blunders), abs=1e-6)
        assert found.value_error == pytest.approx(np.mean(errors), abs=1e-6)


def test_truth_keeps_to_its_depths_and_has_distances_where_play_loops():
    late = cg.truth("connect4", sample=30, depths=range(28, 31))
    stones = [sum(map(str(it).split("]")[0].count, "XO")) for it in late.positions]
    assert stones == late.depths.tolist() and set(stones) == {28, 29, 30}
    assert len(cg.truth("tictactoe", depths=2)) == 72 and late.distances is None
    looping = cg.truth("mutorere", sample=30)
    for position, distance, value in zip(
        looping.positions, looping.distances, looping.values, strict=True
    ):
        assert value == 0 or distance == cg.solve(position).distance
    with pytest.raises(cg.InputError, match="not of"):
        cg.verify("hexapawn", "random", test=cg.truth("tictactoe"))


def test_faulty_values_are_refused():
    for values, cause in [
        (lambda batch: np.full(len(batch), 2.0), "the value 2"),
        (lambda batch: np.full(len(batch), np.nan), "NaN"),
        (lambda batch: np.zeros(len(batch) + 1), "the shape"),
    ]:
        with pytest.raises(cg.InputError, match=cause):
            cg.verify(GAME, softmax, values=values)


def test_models_and_learners_play_a_match():
    trained = cg.train(GAME, "q", episodes=5000, save="q.json")
    players = {"model": softmax, "searching": softmax, "q": trained, "saved": "q.json"}
    played = cg.match(GAME, players, search={"searching": 100})
    elo = played.ratings.set_index("name").elo
    assert len(played.pairs) == 6 and abs(elo["q"] - elo["saved"]) < 40
    assert min(elo["q"], elo["searching"]) > elo["model"] + 50


def test_a_learner_logs_its_metrics_and_a_callback_sees_each_checkpoint():
    seen = []
    trained = cg.train(GAME, "logging", episodes=8, checkpoints=[2, 4], callback=seen.append)
    assert [(at.episodes, at.metrics.loss) for at in seen] == [(2, 0.5), (4, 0.25), (8, 0.125)]
    assert seen[-1].blunder_rate == trained.blunder_rate == trained.random_blunder_rate
    assert 0 < trained.value_error < 1 and len(trained.timings) == 3
    with pytest.raises(ZeroDivisionError):
        cg.train(GAME, "q", episodes=8, callback=lambda _: 1 / 0)


def test_an_experiment_takes_nested_settings_and_transfers_to_a_larger_game():
    agent = {"kind": "logging", "layers": [[1, 2], [4]], "optimiser": {"rate": 0.5}}
    experiment = {"games": ["nim(3)"], "transfer": ["nim(9)"], "agents": [agent], "episodes": 4}
    seen = []
    run = cg.run({**experiment, "ratings": True}, out="out", callback=seen.append)
    sizes = run.tables["metrics"].query("metric == 'size'").groupby("agent", sort=False).value.max()
    assert sizes.tolist() == [3.5, 4.5] and len(seen) == len(run.stats) == len(run.ratings)
    # Of the heaps from 2 to 9, only taking all is right.
    expected = np.mean([1 - 1 / heap for heap in range(2, 10)])
    assert run.transfer.blunder_rate.tolist() == pytest.approx([expected] * 2, abs=0.03)
    assert list(Path("out/plots").glob("metrics_*.svg"))
