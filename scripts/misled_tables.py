"""Prints the tables of docs/research/misled.md from the folder of `cgames run misled`."""

import argparse
import csv
import statistics
from collections.abc import Callable
from pathlib import Path

Run = dict[str, str]
CAUSES = ["never_visited", "never_tried", "undervalued", "empty_box"]


def learner(run: Run) -> str:
    return run["agent"].partition("(")[0]


def print_table(
    corner: str, columns: list[str], runs: list[Run], cell: Callable[[list[Run], str], str]
) -> None:
    """A row for each learner."""
    print(f"| {corner} | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in dict.fromkeys(map(learner, runs)):
        own = [run for run in runs if learner(run) == name]
        print(f"| `{name}` | {' | '.join(cell(own, column) for column in columns)} |")
    print()


def within(runs: list[Run], budget: str) -> list[Run]:
    """The control does not train, so its runs stand at every budget."""
    return [run for run in runs if f"{int(run['episodes']):,}" in (budget, "0")]


def steps(runs: list[Run], budget: str) -> str:
    mean = statistics.mean(int(run["steps"]) for run in within(runs, budget))
    return f"{float(f'{mean:.2g}'):,.0f}"


def print_beatable(runs: list[Run], budgets: list[str]) -> None:
    print("| Games | Right | Of them `lucky` | Their exploitability: least, median, worst |")
    print("|--:|--:|--:|--:|")
    for budget in budgets:
        right = [run for run in within(runs, budget) if run["verdict"] in ("lucky", "sound")]
        lucky = [float(run["exploitability"]) for run in right if run["verdict"] == "lucky"]
        spread = ", ".join(f"{figure(lucky):.3f}" for figure in (min, statistics.median, max))
        share = f"{len(lucky)} ({len(lucky) / len(right):.0%})"
        print(f"| {budget} | {len(right)} | {share} | {spread} |")
    print()


def verdicts(runs: list[Run], budget: str) -> str:
    found = [run["verdict"] for run in within(runs, budget)]
    return " / ".join(
        str(found.count(verdict)) for verdict in ("wrong", "undecided", "lucky", "sound")
    )


def causes(runs: list[Run], cause: str) -> str:
    return str(sum(run["cause"] == cause.strip("`") for run in runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    with (parser.parse_args().folder / "verdicts.csv").open(encoding="utf-8", newline="") as file:
        runs = list(csv.DictReader(file))
    trained = [run for run in runs if learner(run) != "random"]
    budgets = [f"{budget:,}" for budget in sorted({int(run["episodes"]) for run in trained})]
    print_table("Steps", budgets, trained, steps)
    for family in dict.fromkeys(run["family"] for run in runs):
        own = [run for run in runs if run["family"] == family]
        print_table(f"`{family}`", budgets, own, verdicts)
    print_beatable(trained, budgets)
    wrong = [run for run in trained if run["verdict"] == "wrong"]
    print_table("Wrong runs", [f"`{cause}`" for cause in CAUSES], wrong, causes)


if __name__ == "__main__":
    main()
