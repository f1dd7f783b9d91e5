"""How soon the explorer's page shows a move, and the values of the next ones.

CHROMIUM names the browser; the default is `chromium` on the path.
"""

import os
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from .common import Row, duration

LINES = {
    "connect4": [f"drop {column}" for column in "ddddcebfce"],
    "hexapawn & tictactoe": ["B:a1", "B:a2", "B:b1", "B:b2", "B:c1", "A:a3-a2", "A:c1-c2"],
}
# The seconds from a click to the frame with the move, and to that with every value.
TIME_MOVE = """async (name) => {
    const frame = () => new Promise(requestAnimationFrame);
    const [status, truth] = ["#status", "#truth"].map((id) => () => document.querySelector(id));
    while (!truth()?.textContent) await frame();
    const [before, began] = [status().dataset.position, performance.now()];
    document.querySelector(`[data-move="${name}"]`).click();
    while (status().dataset.position === before) await frame();
    const shown = performance.now();
    while (!truth().textContent) await frame();
    return [shown, performance.now()].map((time) => (time - began) / 1000);
}"""


def play(cgames: Path, browser: Browser, game: str, cache: str) -> list[list[float]]:
    command = [str(cgames), "explore", game, "--port", "0", "--no-open", "--cache", cache]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            page = browser.new_page()
            page.goto(server.stdout.readline().decode().strip())
            return [page.evaluate(TIME_MOVE, name) for name in LINES[game]]
        finally:
            server.terminate()


def spread(seconds: tuple[float, ...]) -> str:
    return f"{duration(statistics.median(seconds))}, at most {duration(max(seconds))}"


def measure(cgames: Path) -> Iterator[Row]:
    chromium = shutil.which(os.getenv("CHROMIUM", "chromium"))
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as cache:
        browser = playwright.chromium.launch(executable_path=chromium)
        for game in LINES:
            shown, cold = zip(*play(cgames, browser, game, cache), strict=True)
            _, warm = zip(*play(cgames, browser, game, cache), strict=True)
            yield Row(f"In the explorer on `{game}`, from a click to the move", spread(shown))
            yield Row("The same to every value", spread(cold), f"from a cache: {spread(warm)}")
