"""The GIL, progress, Ctrl-C and limits."""

import json
import multiprocessing
import signal
import subprocess
import sys
import textwrap
import threading
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import combined_games as cg
import pytest


def train_for_ever(**limits):
    return cg.train("tictactoe", "q", episodes=10**11, checkpoints=[10], **limits)


def test_another_thread_can_run_and_interrupt_a_call_after_which_the_next_works():
    began, lines = threading.Event(), []

    def press_ctrl_c():
        began.wait()
        signal.raise_signal(signal.SIGINT)

    threading.Thread(target=press_ctrl_c, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        train_for_ever(progress=lambda shown: (lines.append(shown), began.set()))
    assert "%" in lines[0][0] and lines[-1] == []
    assert cg.solve("cupcake(3)").margin == -1


def test_a_timeout_keeps_what_was_found_and_progress_is_cleared(capsys):
    with pytest.raises(cg.LimitError, match="time limit.*timeout=") as caught:
        train_for_ever(timeout=1.5, progress=True)
    assert caught.value.result.episodes == 10
    shown = capsys.readouterr().err.split("\r")
    assert "%" in shown[1] and shown[-2].isspace()


def test_a_policy_runs_on_the_callers_thread_and_may_call_the_package():
    threads = set()

    def policy(batch):
        threads.add(threading.get_ident())
        return [cg.solve(position).best_moves[0] for position in batch.positions]

    assert cg.verify("cupcake(7)", policy).verdict == "sound"
    assert threads == {threading.get_ident()}


def margin(game):
    return cg.solve(game).margin


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_calls_work_side_by_side_in_threads_and_in_forked_processes():
    games = [cg.Game(f"cupcake({n})") for n in range(1, 7)]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(margin, games)) == [1, 1, -1, 1, 1, -1]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(margin, games).get(60) == [1, 1, -1, 1, 1, -1]


def python(code):
    code = f"import resource, signal, combined_games as cg\n{textwrap.dedent(code)}"
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
@pytest.mark.parametrize(
    "call",
    [
        'cg.solve("connect(6,7,4)", engine="plain", memory="20G", threads=1)',
        'cg.VectorEnv("connect4", 2_000_000)',
        'cg.Game("nim(19000000)").start().legal_moves()',
    ],
)
def test_an_allocation_that_fails_is_a_limit_error_and_the_next_call_works(call):
    done = python(f"""
        cg.solve("nim(1)")
        held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + (200 << 20),) * 2)
        for _ in range(2):
            try:
                {call}
            except cg.LimitError as error:
                print(error.message, cg.solve("cupcake(3)", threads=1).margin)
    """)
    assert done.stdout == "the system refused more memory -1\n" * 2, done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_a_move_is_played_by_name_with_no_room_to_list_the_others():
    done = python("""
        start = cg.Game("nim(19000000)").start()
        held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (held + (200 << 20),) * 2)
        print(start.play("take 5"))
    """)
    assert done.stdout == "[18999995] P2 lead 0\n", done.stderr


def test_an_error_advises_only_arguments_that_its_function_has():
    with pytest.raises(cg.LimitError, match="memory=.*engine="):
        cg.solve("othello(8,8)")
    with pytest.raises(cg.LimitError) as caught:
        cg.play("othello(8,8)", side=2)
    assert "memory=" in str(caught.value) and "engine=" not in str(caught.value)
    with pytest.raises(cg.LimitError) as caught:
        cg.gymnasium_env("othello(8,8)", "perfect", seat=2)
    assert "=" not in str(caught.value)


def test_a_huge_range_is_not_written_out():
    claim = {"game": "cupcake(n)", "then": "n > 5"}
    assert cg.check(for_={"n": range(10**15, 0, -1)}, **claim).counterexample["values"] == {"n": 1}
    with pytest.raises(cg.InputError, match="for_, n: .* limit of 100,000"):
        cg.check(for_={"n": range(1, 10**15, 2)}, **claim)
    with pytest.raises(cg.InputError, match="limit of 100,000"):
        cg.run({"games": [{"game": "nim(n)", "for": {"n": range(10**15)}}], "agents": ["q"]})
    with pytest.raises(cg.InputError, match="limit of 100,000"):
        cg.train("nim(1)", "q", checkpoints=range(1, 10**15))


SLOW_TO_SAVE = """
    import time

    class Slow:
        def __init__(self, game, seed):
            self.calls = 0

        def train(self, games):
            self.calls += 1
            if self.calls == 2:
                {stop}

        def policy(self, batch):
            return batch.mask

        def save(self):
            time.sleep(1.5)
            return b"two" if self.calls == 2 else b""

        def restore(self, saved):
            pass

    cg.train("cupcake(3)", Slow, checkpoints=[1, 2], save="saved.json", timeout={timeout})
"""


@pytest.mark.parametrize(
    ("stop", "timeout", "code", "error"),
    [
        ("signal.raise_signal(signal.SIGINT)", None, -signal.SIGINT, "KeyboardInterrupt"),
        ("signal.raise_signal(signal.SIGTERM)", None, -signal.SIGTERM, ""),
        ("time.sleep(3)", 3, 1, "time limit"),
    ],
)
def test_a_learner_that_is_stopped_is_saved(stop, timeout, code, error):
    done = python(SLOW_TO_SAVE.format(stop=stop, timeout=timeout))
    assert (done.returncode, error in done.stderr) == (code, True), done.stderr
    assert b64decode(json.loads(Path("saved.json").read_text())["model"]) == b"two"


def test_a_learner_that_fails_is_not_saved():
    done = python(SLOW_TO_SAVE.format(stop="1 / 0", timeout=None))
    assert "ZeroDivisionError" in done.stderr and not Path("saved.json").exists()


def test_a_sweep_that_runs_out_of_time_keeps_its_rows():
    with pytest.raises(cg.LimitError) as stopped:
        cg.sweep("hex(n)", for_="n=1..11", timeout=2)
    # The first player wins Hex of any size.
    assert list(stopped.value.result.rows["outcome"][:4]) == ["N"] * 4
