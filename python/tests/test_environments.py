import combined_games as cg
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

# Player 2 has no move on the first board, and must skip once the second is over.
SKIPPING = "domineering(4,1) & nim(1)"


# Its advice is about dicts as observations, which its own board games have too.
@pytest.mark.filterwarnings("ignore:Observation (is not a NumPy|space for each agent|numpy array)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
def test_pettingzoos_own_tests_pass(example):
    api_test(cg.pettingzoo_env(example), num_cycles=50)
    seed_test(lambda: cg.pettingzoo_env(example), num_cycles=50)


@pytest.mark.parametrize("seat", [None, 2])
def test_gymnasiums_own_checks_pass(example, seat):
    check_env(cg.gymnasium_env(example, seat=seat))


def test_a_player_who_must_skip_is_not_selected_and_both_get_their_rewards():
    env, seen = cg.pettingzoo_env(SKIPPING), []
    for agent in env.agent_iter():
        observation, reward, over, _, info = env.last()
        seen.append((agent[-1], reward, info.get("margin")))
        env.step(None if over else np.flatnonzero(observation["action_mask"])[-1])
    assert seen == [("1", 0, None), ("1", 0, None), ("1", 1, 2), ("2", -1, 2)]


def test_an_illegal_action_raises_in_pettingzoo_and_loses_in_gymnasium():
    env = cg.pettingzoo_env("tictactoe")
    env.step(4)
    with pytest.raises(cg.InputError, match=r"4 is not a legal move in \[.../.X./...\]"):
        env.step(4)
    env = cg.gymnasium_env("tictactoe", seat=1)
    env.reset(seed=1)
    env.step(4)
    _, reward, over, _, info = env.step(4)
    assert (reward, over, info["illegal"]) == (-1, True, True)


def rewards(env, games):
    chance = np.random.default_rng(1)
    env.reset(seed=1)
    for _ in range(games):
        over = env.reset() is None
        while not over:
            _, reward, over, _, _ = env.step(chance.choice(np.flatnonzero(env.action_masks())))
        yield reward


def test_the_opponent_is_the_chosen_one():
    assert set(rewards(cg.gymnasium_env("tictactoe", "perfect"), 60)) == {-1, 0}
    assert set(rewards(cg.gymnasium_env("tictactoe", "random"), 60)) == {-1, 0, 1}
    learned = cg.train("cupcake(6)", "bounds").policy
    assert set(rewards(cg.gymnasium_env("cupcake(6)", learned, seat=1), 20)) == {-1}
    # It takes both tokens, before the agent can move.
    greedy = cg.gymnasium_env("cupcake(2)", lambda batch: [[0, 1]], seat=2)
    assert list(rewards(greedy, 2)) == [-1, -1]


def test_a_vector_env_agrees_with_single_games(example):
    envs = cg.VectorEnv(example, 8, seed=3)
    step, positions = envs.reset(), [envs.game.start()] * 8
    for _ in range(30):
        assert np.array_equal(step.observations, [it.observe() for it in positions])
        assert np.array_equal(step.mask, [it.mask() for it in positions])
        assert step.players.tolist() == [it.player for it in positions]
        actions = envs.sample()
        step, after = envs.step(actions), list(map(cg.Position.play, positions, actions))
        assert step.done.tolist() == [it.result is not None for it in after]
        due = {None: [0, 0], "D": [0, 0], "N": [1, -1], "P": [-1, 1]}
        assert step.rewards.tolist() == [due[it.result] for it in after]
        positions = [envs.game.start() if it.result else it for it in after]
    assert envs.positions == positions


@pytest.mark.parametrize(
    ("actions", "cause"),
    [([0, 9], "action 9 is not legal in game 1"), ([0], "1 actions"), ([0.5, 1], "whole numbers")],
)
def test_bad_actions_move_no_game(actions, cause):
    envs = cg.VectorEnv("tictactoe", 2)
    with pytest.raises(cg.InputError, match=cause):
        envs.step(actions)
    assert envs.positions == [envs.game.start()] * 2


def test_samples_follow_the_seed():
    first, again, other = (cg.VectorEnv("tictactoe", 50, seed=n).sample() for n in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)


def test_a_game_that_loops_is_truncated_with_no_reward_and_its_last_observation():
    # Player 1 takes the one token, and then both pass for ever.
    game = "nim(1) & dud"
    last = cg.Game(game).start().play(0).play(1).play(1)
    envs = cg.VectorEnv(game, 1, max_moves=3)
    steps = [envs.step([action]) for action in (0, 1, 1, 0)]
    assert [step.truncated[0] for step in steps] == [False, False, True, False]
    observations, mask, _, rewards, done, margins, _ = step = steps[2]
    assert (done[0], rewards[0].tolist(), margins[0]) == (True, [0, 0], 1)
    assert (step.final_mask.tolist(), step.final_players[0]) == ([[False, True]], 2)
    assert np.array_equal(step.final_observations, [last.observe()])
    assert np.array_equal(observations, [last.game.start().observe()]) and mask.all()
    assert steps[3].final_observations is steps[3].observations

    env = cg.pettingzoo_env(game, max_moves=3)
    for action in (0, 1, 1):
        env.step(action)
    seen, *rest = env.last()
    assert rest == [0, False, True, {"margin": 1, "lead": 1}]
    assert seen["action_mask"].tolist() == [0, 1] and set(env.rewards.values()) == {0}

    env = cg.gymnasium_env(game, seat=1, max_moves=3)
    env.reset(seed=1)
    assert env.step(0)[1:4] == (0, False, False)
    observation, *rest, info = env.step(1)
    assert (rest, info["lead"], info["action_mask"].tolist()) == ([0, False, True], 1, [0, 1])
    assert np.array_equal(observation, last.play(1).observe())


def test_a_game_that_ends_on_its_last_move_is_not_truncated():
    step = cg.VectorEnv("forfeit(dud)", 2, max_moves=1).step([0, 1])
    assert (step.truncated.tolist(), step.rewards.tolist()) == ([True, False], [[0, 0], [-1, 1]])


def test_too_many_games_are_refused_with_advice_that_can_be_followed():
    with pytest.raises(cg.LimitError, match=r"\(step fewer games at once\)$"):
        cg.VectorEnv("chess", 10**8)
