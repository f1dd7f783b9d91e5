"""Timing commands, and the rows of the benchmark table."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Row:
    """One measurement, or a comparison with both sides measured in the same run."""

    work: str
    ours: str
    baseline: str = ""
    result: str = ""


@dataclass(frozen=True)
class Run:
    """What one process cost and printed."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    exit_code: int
    output: str

    def json(self) -> Any:
        return json.loads(self.output)


# A process inherits its parent's peak memory, so each is started from a bare interpreter.
STARTER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
seconds, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
report = f"{seconds} {cpu} {usage.ru_maxrss} {os.waitstatus_to_exitcode(status)}"
os.write(int(sys.argv[1]), report.encode())
"""


def run(
    command: Sequence[str | Path], env: dict[str, str] | None = None, check: bool = True
) -> Run:
    """Runs a command to its end. Memory is its peak resident size."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as report:
        subprocess.run(
            [sys.executable, "-I", "-S", "-c", STARTER, str(report.fileno()), *command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=None if check else subprocess.DEVNULL,
            env={**os.environ, **(env or {})},
            pass_fds=[report.fileno()],
            check=True,
        )
        report.seek(0)
        output.seek(0)
        seconds, cpu_seconds, peak, exit_code = map(float, report.read().split())
        if check and exit_code != 0:
            raise subprocess.CalledProcessError(int(exit_code), command)
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, cpu_seconds, megabytes, int(exit_code), output.read())


def fastest(
    command: Sequence[str | Path], repeats: int = 3, env: dict[str, str] | None = None
) -> Run:
    """The quickest of several runs, which is the one that the machine disturbed least."""
    return min((run(command, env) for _ in range(repeats)), key=lambda result: result.seconds)


def median_and_range(values: Sequence[float], show: Callable[[float], str]) -> str:
    return f"{show(statistics.median(values))} ({show(min(values))} to {show(max(values))})"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.3g} s"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}x" if ratio >= 20 else f"{ratio:.1f}x"


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
