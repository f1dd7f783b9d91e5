"""Each function against the `cgames` command, and against results known from elsewhere."""

import inspect
import json
import pickle
import re
import subprocess
import sys
from pathlib import Path

import combined_games as cg
import pandas as pd
import pytest

CGAMES = str(Path(sys.executable).with_name("cgames"))
SMALL = {
    "name": "small",
    "runs": 2,
    "episodes": 2000,
    "games": [{"game": "cupcake(n)", "for": {"n": range(1, 7)}}],
    "agents": [{"kind": "bounds", "name": "007"}, {"kind": "random", "name": "=1+1"}],
}


def cgames(*arguments):
    return subprocess.run([CGAMES, *arguments], capture_output=True, text=True, check=False)


def commands():
    listing = cgames("--help").stdout.split("Commands:")[1].split("\n\n")[0]
    return sorted(set(re.findall(r"^  (\w+) ", listing, re.MULTILINE)) - {"help", "completions"})


@pytest.mark.parametrize("command", commands())
def test_every_command_is_a_function_that_takes_its_flags(command):
    own = cgames(command, "-h").stdout.split("Shared options:")[0]
    flags = set(re.findall(r"^ {2,6}--([a-z-]+)", own, re.MULTILINE))
    # These are said in another way: by `settings`, `checkpoints`, `policy` or `open_browser`, or
    # in the result.
    flags -= {"set", "opponent", "stop-when-sound", "checkpoints-at"}
    others = {
        "explore": {"no-open"},
        "init": {"out"},
        "train": {"search"},
        "tree": {"format"},
        "verify": {"agent"},
    }
    flags -= others.get(command, set())
    parameters = inspect.signature(getattr(cg, command)).parameters
    assert flags <= {name.rstrip("_").replace("_", "-") for name in parameters}


@pytest.mark.parametrize(
    ("arguments", "keywords"),
    [
        (["solve", "tictactoe & poison(4)"], {"after": "A:b2", "engine": "search"}),
        (["solve", "domineering(2,3) & nim(2)"], {"ending": "exhausted"}),
        (["solve", "cupcake(9)"], {"from_": "[4] P2 lead 0"}),
        (["analyze", "poison(4)"], {}),
        (["grundy", "0.77"], {"up_to": 200}),
        (["classes", "cupcake(n)"], {}),
        (["value", "domineering(2,3)"], {}),
        (["compare", "^", "*"], {}),
        (["tree", "hexapawn"], {"depth": 2}),
        (["games", "hex"], {}),
        (["check", "cupcake(n)"], {"for_": "n=1..", "then": "outcome == N"}),
        (["sweep", "cupcake(n)"], {"for_": "n=1..12"}),
        (["sweep", "nim(n)"], {"for_": "n=1..5", "show": "grundy(nim(n))", "format": "bfile"}),
        (["grundy", "0.77"], {"up_to": 20, "format": "latex"}),
        (["verify", "hexapawn"], {"policy": "random"}),
        (["train", "hexapawn"], {"agent": "menace", "episodes": 300, "seed": 5}),
    ],
)
def test_a_function_gives_what_its_command_prints(arguments, keywords):
    name = {"policy": "agent"}
    flags = [f"--{name.get(k, k).rstrip('_').replace('_', '-')}={v}" for k, v in keywords.items()]
    result = getattr(cg, arguments[0])(*arguments[1:], **keywords)
    assert result.json == json.loads(cgames(*arguments, *flags, "--json").stdout)
    assert repr(result) == cgames(*arguments, *flags).stdout.rstrip()
    assert set(dir(result)) >= set(result.json) - {"from", "for"}
    assert "<pre" in result._repr_html_()


def test_keys_are_attributes_at_any_depth():
    # Only the centre holds the draw after an opening in the corner.
    solved = cg.solve(cg.Game("tictactoe").start().play("a1"))
    assert (solved.outcome, solved.margin, solved.best_moves) == ("D", 0, ["b2"])
    assert solved.from_ == solved["from"] == "[X../.../...] P2 lead 0"
    assert pickle.loads(pickle.dumps(solved)).margin == 0
    assert cg.verify("cupcake(1)", "random").self_play.wins == 1
    assert cg.grundy("nim(n)", up_to=3).values == [0, 1, 2, 3]
    with pytest.raises(AttributeError, match="no `margn`; it has game"):
        _ = solved.margn


def test_tables_are_frames():
    swept = cg.sweep("cupcake(n)", for_={"n": range(1, 10)})
    assert list(swept.rows.n[swept.rows.outcome == "P"]) == [3, 6, 9]
    assert "<svg" in swept.plots["sweep"].svg and "<img" in swept._repr_html_()
    rows = cg.positions("tictactoe").rows
    # Tic-Tac-Toe has 5,478 positions, of which 958 are final.
    assert (rows.position.nunique(), rows.optimal.dtype) == (5478 - 958, bool)
    Path("asked.csv").write_text('moves\na1\n"a1,b1"\n')
    assert list(cg.solve("tictactoe", positions="asked.csv").rows.outcome) == ["D", "N"]
    trained = cg.train("cupcake(5)", "q", episodes=1e3, checkpoints=[10, 100])
    assert list(pickle.loads(pickle.dumps(trained)).checkpoints.episodes) == [10, 100, 1000]


def test_a_run_gives_its_files_as_frames_whether_whole_merged_or_reopened():
    whole = cg.run(SMALL, out="whole")
    assert (len(whole.verdicts), whole.runs) == (24, 24)
    assert set(whole.verdicts.agent) == {"007", "=1+1"}
    learned = whole.verdicts.query("agent == '007' and run == 1")
    assert "".join(learned.conclusion) == "NNPNNP"
    assert whole["verdicts"]["sound"] == (whole.verdicts.verdict == "sound").sum()
    assert "<img" in whole._repr_html_() and len(whole.stats) > 24

    shards = [cg.run(SMALL, out=f"part-{n}", shard=f"{n}/2").out for n in (1, 2)]
    pd.testing.assert_frame_equal(cg.merge(shards, out="merged").verdicts, whole.verdicts)
    pd.testing.assert_frame_equal(cg.report("whole").summary, whole.summary)
    assert cg.run(SMALL, out="whole", resume=True).resumed == whole.jobs
    with pytest.raises(cg.InputError, match="force=True"):
        cg.run(SMALL, out="whole")


def test_the_starters_run():
    written = cg.init("mine")
    assert cg.run(written.experiment, dry_run=True).jobs > 0
    assert cg.check(Path(written.conjecture)).faults == 0


def test_a_match_is_played_a_move_at_a_time():
    match = cg.play("cupcake(5)", side=2)
    assert (match.moves, match.hints()[0]) == (["take 2"], ("take 1", 1, True))
    assert (match.play("take 1").outcome, match.margin) == ("N", 1)
    assert match.undo() and match.moves == ["take 2"]
    assert cg.play("cupcake(5)", "human").play(0).play(1).moves == ["take 1", "take 2"]


def test_an_error_keeps_its_message_and_its_place():
    with pytest.raises(cg.InputError, match="did you mean `poison`") as caught:
        cg.solve("hexapawn & posion(4)")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.message, error.line, error.column) == ("unknown game `posion`", 1, 12)

    Path("bad.toml").write_text('games = ["tictactoe"]\nagents = ["q"]\nrunz = 3\n')
    with pytest.raises(cg.InputError, match="runz") as caught:
        cg.run("bad.toml")
    assert (caught.value.source, caught.value.line) == ("bad.toml", 3)

    with pytest.raises(cg.LimitError, match="memory="):
        cg.positions("copies(tictactoe,3)", memory="20M")


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"episodes": -1}, "episodes: -1 is out of range"),
        ({"episodes": 2.5}, "episodes: expected a whole number"),
        ({"episodes": True}, "episodes: expected a whole number"),
        ({"ending": "never"}, "one of blocked, exhausted"),
        ({"memory": "lots"}, "memory='lots'"),
        ({"timeout": 0}, "timeout=0"),
        ({"episodes": 5, "steps": 5}, "not both"),
        ({"threads": 0}, "threads"),
        ({"force": "no"}, "True or False"),
        ({"settings": {"epsilom": 1}}, "epsilon"),
        ({"out": 3}, "out: expected a path"),
    ],
)
def test_a_bad_argument_is_named(keywords, cause):
    with pytest.raises(cg.InputError, match=cause):
        cg.train("cupcake(3)", "q", **keywords)


def test_an_unknown_keyword_is_refused():
    with pytest.raises(TypeError, match="timeuot"):
        cg.solve("nim(1)", timeuot=3)


def test_a_warning_points_at_the_callers_line():
    Path("empty.csv").write_text("position,move,weight\n")
    with pytest.warns(cg.InputWarning, match="has no rows") as caught:
        cg.verify("cupcake(3)", "empty.csv")
    assert caught[0].filename == __file__


def test_users_text_stays_text_in_a_notebook():
    Path("g.csv").write_text("from,to\n<b>,end\n")
    game = cg.Game('graph("g.csv")')
    for shown in (game, cg.solve(game, after=str(game.start().legal_moves()[0])), cg.play(game)):
        assert "<b>" not in shown._repr_html_()
    assert "&lt;b&gt;" in game._repr_html_()


def test_the_command_keeps_its_exit_codes():
    assert cgames("verify", "hexapawn", "--agent", "perfect").returncode == 0
    assert cgames("verify", "hexapawn", "--agent", "random").returncode == 1
    assert cgames("solve", "posion(3)").returncode == 2
    assert cgames("--version").stdout.split() == ["cgames", cg.__version__]


def test_boards_are_compared_and_reduced_under_the_combination():
    found = cg.compare("takeaway(1)", "takeaway(3)", combined=True)
    beside = found.witness["boards"]
    margins = [cg.solve(f"takeaway({n}) & {beside}", engine="plain").margin for n in (1, 3)]
    assert (found.relation, found.witness["margins"]) == ("incomparable", margins)
    assert cg.value("tictactoe & tictactoe & hexapawn", combined=True).form == "takeaway(2)"
    exhausted = cg.compare("1", "2", combined=True, ending="exhausted")
    assert (cg.compare("1", "2", combined=True).relation, exhausted.relation) == ("=", "<")
    assert len(cg.classes("nim(n)", up_to=4, beside=2, among=["takeaway(2)", "*4"]).classes) == 4
    one, listed = (cg.classes("nim(n)", up_to=4, beside=2, among=it) for it in ("*4", ["*4"]))
    assert one.classes == listed.classes


def test_claims_and_sweeps_take_functions():
    nimber = "nimber(g) = mex(nimber(h) for h in options(g))"
    then = "nimber(kayles(n)) == grundy(kayles(n))"
    assert cg.check(for_="n=0..9", define=nimber, then=then).verdict == "holds"
    swept = cg.sweep(for_="n=0..5", define=[nimber], show="nimber(cupcake(n))")
    assert [row["value"] for row in swept.json["rows"]] == [0, 1, 2, 0, 1, 2]
