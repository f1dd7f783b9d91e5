"""`Solver`, and the cache."""

import copy
import pickle

import combined_games as cg
import pytest


def test_margins_agree_with_the_plain_engine():
    solver = cg.Solver("hexapawn & poison(3)")
    positions = cg.truth(solver, sample=30).positions
    expected = [cg.solve(position, engine="plain").margin for position in positions]
    assert solver.margins(positions).tolist() == expected
    assert solver.margins(map(str, positions)).tolist() == expected
    for position, moves in zip(positions, solver.move_margins(positions), strict=True):
        assert list(moves) == [str(move) for move in position.legal_moves()]
        for name, margin in moves.items():
            assert cg.solve(position.play(name), engine="plain").margin == margin


def test_it_solves_from_the_start_and_from_a_position():
    solver = cg.Solver("tictactoe")
    assert solver.solve().outcome == "D"
    assert solver.solve(solver.game.start().play("a1")).best_moves == ["b2"]
    with pytest.raises(cg.InputError, match="is not of tictactoe"):
        solver.margins([cg.Game("nim(3)").start()])


@pytest.mark.parametrize(
    "use",
    [
        lambda solver: cg.solve(solver),
        lambda solver: cg.truth(solver, sample=5),
        lambda solver: cg.tree(solver, depth=1),
        lambda solver: cg.verify(solver, "random"),
        lambda solver: cg.train(solver, "q", episodes=10),
        lambda solver: cg.play(solver).hints(),
    ],
)
def test_it_stands_for_its_game_and_keeps_the_tables(use):
    solver = cg.Solver("hexapawn & poison(3)")
    assert solver.bytes == 0
    use(solver)
    assert solver.bytes > 0


def test_its_limits_are_the_defaults_of_its_calls():
    solver = cg.Solver("connect(5,6,4)", memory="4M")
    assert solver.solve(margin_only=True).margin == 0
    assert 0 < solver.bytes <= 4 << 20
    with pytest.raises(cg.LimitError, match="time limit"):
        cg.solve(cg.Solver("connect(7,7,4)", timeout=0.05), engine="search")
    with pytest.raises(TypeError, match="colour"):
        cg.Solver("tictactoe", colour="red")


def test_a_copy_has_the_game_and_the_limits():
    solver = cg.Solver("tictactoe", after="a1", memory="100M")
    for other in [copy.deepcopy(solver), pickle.loads(pickle.dumps(solver))]:
        assert (other.game, other.limits) == (solver.game, {"memory": "100M"})
        assert other.solve().best_moves == ["b2"]


def test_a_cache_serves_another_solver(tmp_path):
    first, second = (cg.Solver("connect(5,6,4)", cache=tmp_path).solve() for _ in range(2))
    assert (first.engine, second.engine) == ("search", "cache")
    assert (second.margin, second.best_moves, second.line) == (0, first.best_moves, first.line)


def test_a_sample_of_a_large_game_is_spread_over_the_depths():
    truth = cg.truth("hex(4)", sample=160)
    stones = [sum(map(str(position).split("]")[0].count, "XO")) for position in truth.positions]
    assert truth.method == "random play"
    assert all(stones.count(depth) >= 9 for depth in range(1, 15))


def test_a_policy_is_judged_exactly_where_the_game_is_too_large_to_list():
    def leftmost(batch):
        return batch.mask & (batch.mask.cumsum(axis=1) == 1)

    found = cg.verify("connect(5,5,4)", leftmost)
    assert (found.exploitability, found.reason) == (1.0, None)
