"""`explore` with a model that is written in Python."""

import json
import signal
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import combined_games as cg
import pytest

PROGRAM = """
import combined_games as cg
first = lambda batch: batch.mask & (batch.mask.cumsum(axis=1) == 1)
cg.explore("tictactoe", first, port=0, open_browser=False)
print("ended")
"""


def test_a_functions_choice_is_shown_and_ctrl_c_returns():
    with subprocess.Popen([sys.executable, "-c", PROGRAM], stdout=subprocess.PIPE) as process:
        try:
            address = process.stdout.readline().decode().strip()

            def ask(what, *moves):
                question = json.dumps({"game": "tictactoe", "moves": moves, "policy": 0})
                opener = build_opener(ProxyHandler({}))
                return json.load(opener.open(f"{address}api/{what}", question.encode(), 60))

            assert ask("chances", "a1") == {"moves": [["b1", 1.0]], "value": None}
            assert ask("reply", "b2") == "a1"
            defeat = ask("defeat")
            end = cg.Game("tictactoe").start().after(", ".join(defeat["moves"]))
            assert end.result == "PN"[defeat["seat"] - 1]
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=30)[0].strip() == b"ended"
        finally:
            process.kill()


def test_a_policy_needs_its_game():
    with pytest.raises(cg.InputError, match="give a game"):
        cg.explore(agent="q")
