"""Prints the table in docs/development/performance.md.

Builds cgames, installs the peers in a throwaway environment, and measures both sides of each
comparison in this one run. Example: python3 scripts/benchmark.py solver openspiel
"""

import argparse
import importlib
import os
import platform
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# Each is a module in peers/, with the packages that it needs from PyPI.
TOPICS: dict[str, list[str]] = {
    "solver": [],
    "search": [],
    "company": [],
    "auto": [],
    "connect_four": ["bitbully"],
    "sweeps": [],
    "classes": [],
    "loops": [],
    "experiments": [],
    "limits": [],
    "explorer": ["playwright"],
    "openspiel": ["open_spiel"],
    "cgt": ["cgt-py", "anywidget"],
    "ogsolve": [],
    "python": [str(ROOT), "pettingzoo[classic]", "pgx"],
    "questions": [f"{ROOT}[pettingzoo]"],
    "labels": [str(ROOT)],
    "measures": [str(ROOT)],
    "network_search": [str(ROOT), "open_spiel"],
}


def hardware() -> str:
    processor = platform.processor() or platform.machine()
    details = Path("/proc/cpuinfo")
    for line in details.read_text().splitlines() if details.exists() else []:
        if line.startswith("model name"):
            processor = line.partition(":")[2].strip()
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}"


def print_table(cgames: Path, topics: list[str]) -> None:
    print(f"Hardware: {hardware()}.\n")
    print("| Work | cgames | Against | Result |\n|---|---|---|---|")
    for topic in topics:
        for row in importlib.import_module(f"peers.{topic}").measure(cgames):
            cells = [row.work, row.ours, row.baseline, row.result]
            print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topics", nargs="*", help=f"any of {', '.join(TOPICS)} (default: all)")
    parser.add_argument("--cgames", type=Path, help="a binary to measure, instead of building one")
    parser.add_argument("--installed", action="store_true", help="the peers are installed already")
    arguments = parser.parse_args()
    topics = arguments.topics or list(TOPICS)
    if unknown := [topic for topic in topics if topic not in TOPICS]:
        parser.error(f"unknown topic {unknown[0]}; choose from {', '.join(TOPICS)}")

    cgames = (arguments.cgames or ROOT / "target/release/cgames").resolve()
    if not arguments.cgames:
        build = ["cargo", "build", "--release", "--locked", "--target-dir", "target"]
        subprocess.run(build, cwd=ROOT, check=True)
    packages = [package for topic in topics for package in TOPICS[topic]]
    if arguments.installed or not packages:
        print_table(cgames, topics)
        return 0
    with tempfile.TemporaryDirectory() as folder:
        venv.create(folder, with_pip=True)
        python = str(Path(folder) / "bin/python")
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
        again = [python, __file__, "--installed", "--cgames", str(cgames), *topics]
        return subprocess.run(again, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
