"""Rules for any number of boards, and the cost of the audit, against the last release."""

import tempfile
from pathlib import Path

from .common import Row, Run, duration, fastest, released, run, times

DOZEN = "copies(cupcake(20), 12)"
THOUSAND = "each(cupcake(pow(n, 5)) for n in 1..1000)"
RULESETS = ["cupcake(n)", "subtraction(n, [1,2,3])", "subtraction(n, [1,3,4])"]


def cost(result: Run) -> str:
    return f"{duration(result.cpu_seconds)} of CPU, {result.megabytes:,.0f} MB"


def dozen(cgames: Path, before: Path) -> Row:
    ours = fastest([cgames, "solve", DOZEN, "--json"])
    theirs = run([before, "solve", DOZEN, "--json", "--timeout", "30"], check=False)
    ended = theirs.exit_code == 0
    if ended and theirs.json()["margin"] != ours.json()["margin"]:
        raise RuntimeError(f"the releases disagree on {DOZEN}")
    return Row(
        f"`{DOZEN}`, with the proof of its rule",
        cost(ours),
        f"the last release: {'' if ended else 'stopped after '}{cost(theirs)}",
        f"{'' if ended else 'over '}{times(theirs.cpu_seconds / ours.cpu_seconds)}",
    )


def paper(cgames: Path, before: Path, folder: Path) -> Row:
    ours, theirs = (
        run([binary, "run", "paper", "--out", folder / name, "--threads", "2"])
        for binary, name in [(cgames, "now"), (before, "before")]
    )
    ratio = f"{ours.cpu_seconds / theirs.cpu_seconds:.2f}x the time"
    return Row("`run paper`", cost(ours), f"the last release: {cost(theirs)}", ratio)


def proof(cgames: Path, game: str) -> Row:
    ours = fastest([cgames, "classes", game, "--json"])
    if ours.json()["verdict"] != "proved":
        raise RuntimeError(f"no rule was proved for {game}")
    return Row(f"Finding and proving the rule for `{game}`", cost(ours))


def measure(cgames: Path) -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        before = released(Path(name))
        return [
            dozen(cgames, before),
            Row("1,000 Cupcakes of up to 10^15", cost(fastest([cgames, "solve", THOUSAND]))),
            *(proof(cgames, game) for game in RULESETS),
            paper(cgames, before, Path(name)),
        ]
