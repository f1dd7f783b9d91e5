"""The Python agent, end to end. CGAMES names the binary; the default is target/debug/cgames."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[2]
CGAMES = Path(os.environ.get("CGAMES", PROJECT / "target" / "debug" / "cgames")).resolve()


@pytest.mark.parametrize(
    ("game", "episodes", "code", "says"),
    [
        ("hexapawn & poison(4)", 20_000, 1, "lucky"),  # as in docs/manual/policies.md
        ("hexapawn & poison(4)", 100_000, 0, "sound"),
        ("domineering(4,1) & poison(3) & poison(2)", 5_000, 0, "sound"),  # has skips
        ("tictactoe", 10, 1, "first losing move"),
    ],
)
def test_its_policy_is_verified(
    game: str, episodes: int, code: int, says: str, tmp_path: Path
) -> None:
    script = PROJECT / "scripts" / "python_agent.py"
    command = [sys.executable, script, game, "--episodes", str(episodes), "--cgames", CGAMES]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == code, done.stderr
    assert says in done.stdout


def test_it_replaces_no_file(tmp_path: Path) -> None:
    (tmp_path / "policy.csv").write_text("mine")
    command = [sys.executable, PROJECT / "scripts" / "python_agent.py", "--cgames", CGAMES]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, (tmp_path / "policy.csv").read_text()) == (2, "mine")
    assert "already exists" in done.stderr
