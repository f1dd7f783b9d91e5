"""report.html in headless Chromium, sent alone, on a phone and on a desktop.

CGAMES names the binary, and FIREFOX a second browser; the defaults are target/debug/cgames and
`firefox-esr` on the path.
"""

import csv
import io
import json
import os
import shutil
import struct
import subprocess
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette
from playwright.sync_api import expect
from pypdf import PdfReader

PROJECT = Path(__file__).resolve().parents[2]
CGAMES = Path(os.environ.get("CGAMES", PROJECT / "target" / "debug" / "cgames")).resolve()

# Over 1,000 runs and half a megabyte of plots, so that some parts of the page are compressed.
EXPERIMENT = """
name = "browser"
runs = 30
episodes = 30
policies = false
conjectures = ["claims.toml"]
games = ["tictactoe", { game = "hexapawn & poison(n)", for = { n = "1..11" } }]
agents = ["random", "menace", { kind = "q", name = "<i>a learner with a long, long name</i>" }]
"""
CLAIMS = """
[[claims]]
name = "Always a draw"
game = "tictactoe & poison(n)"
for = { n = "1..5" }
then = "outcome == D"
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    (folder / "experiment.toml").write_text(EXPERIMENT)
    (folder / "claims.toml").write_text(CLAIMS)
    subprocess.run([CGAMES, "run", "experiment.toml", "--out", "out"], cwd=folder, check=True)
    return folder / "out"


@pytest.fixture(params=[390, 1280])
def page(request, run, browser, tmp_path):
    alone = Path(shutil.copy(run / "report.html", tmp_path))
    context = browser.new_context(viewport={"width": request.param, "height": 800}, offline=True)
    context.grant_permissions(["clipboard-read", "clipboard-write"])
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(alone.as_uri())
    yield page
    context.close()
    assert not errors


@pytest.fixture
def line(run):
    """The first refutation on the page: that of random play on tic-tac-toe."""
    with (run / "refutations.jsonl").open() as lines:
        first = json.loads(next(lines))
    assert (first["game"], first["agent"]) == ("tictactoe", "random")
    return first["refutation"]


def marked_cell(picture):
    """The name of the one marked cell, read from the labels above it and beside it."""

    def middle(shape):
        box = shape.bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def nearest(labels, axis):
        places = {text: middle(picture.get_by_text(text, exact=True)) for text in labels}
        return min(places, key=lambda text: abs(places[text][axis] - cell[axis]))

    cell = middle(picture.locator(".marked"))
    return nearest("abc", 0) + nearest("123", 1)


def saved(page, press, button):
    with page.expect_download() as download:
        press(button)
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def test_the_stepper_marks_each_move_and_shows_the_right_one(page, press, line):
    stepper = page.locator(".stepper").first
    pictures = stepper.locator("svg")
    assert marked_cell(pictures.nth(0)) == line["steps"][line["mistake"]]["move"]
    assert marked_cell(pictures.nth(1)) == line["right_moves"][0]

    press(stepper.get_by_role("button", name="start"))
    expect(stepper.locator(".marked")).to_have_count(0)
    onwards = stepper.get_by_role("button", name="Next move")
    for step in line["steps"]:
        press(onwards)
        assert marked_cell(pictures.first) == step["move"]
        expect(onwards).to_be_focused()
    expect(stepper.locator("pre:visible")).to_contain_text(f"Result: Player {line['winner']} wins")


def test_the_arrow_keys_keep_the_focus_in_the_stepper(page, line):
    stepper = page.locator(".stepper").first
    current = stepper.locator("[aria-current=true]")
    expect(current).to_be_visible()
    page.locator(".fault > summary").first.focus()
    for _ in range(4):  # past the two arrows and the move, into the picture
        page.keyboard.press("Tab")
    expect(stepper.locator("[data-download]").first).to_be_focused()
    last = len(line["steps"])
    for key, move in [("Home", 0), ("ArrowRight", 1), ("End", last), ("ArrowLeft", last - 1)]:
        page.keyboard.press(key)
        expect(current).to_have_text(
            f"{move}. {line['steps'][move - 1]['move']}" if move else "start"
        )
        expect(current).to_be_focused()
        expect(current).to_be_in_viewport()


def assert_same_figure(svg, png, pdf):
    size = [int(ElementTree.fromstring(svg).attrib[side]) for side in ("width", "height")]
    assert png.startswith(b"\x89PNG")
    assert struct.unpack(">II", png[16:24]) == (2 * size[0], 2 * size[1])
    assert len(png) > size[0] * size[1] / 12, "a blank picture is far smaller"
    (sheet,) = PdfReader(io.BytesIO(pdf), strict=True).pages
    assert [sheet.mediabox.width, sheet.mediabox.height] == [0.75 * side for side in size]
    image = sheet["/Resources"]["/XObject"]["/I"]
    colours = image.get_data()
    assert len(colours) == 3 * image["/Width"] * image["/Height"]
    assert colours[0] == 255 and min(colours) < 60


def test_figures_are_saved_as_svg_png_and_pdf(page, press, run):
    press(page.locator("#game-12 > summary"))
    assert '<div data-packed="' in (run / "report.html").read_text().split('id="game-12"')[1]
    for figure in [".stepper figure", "#grids figure", "#game-12 figure"]:
        buttons = page.locator(figure).first.locator("[data-download]")
        names, files = zip(*(saved(page, press, buttons.nth(at)) for at in range(3)), strict=True)
        name, drawing = names[0], ElementTree.fromstring(files[0])
        assert names == tuple(name.removesuffix("svg") + end for end in ("svg", "png", "pdf"))
        expect(page.locator(figure).first).to_contain_text(name)
        assert_same_figure(*files)
        if not name.startswith("refutation"):
            original = ElementTree.parse(run / "plots" / name).getroot()
            assert [e.attrib for e in drawing.iter()] == [e.attrib for e in original.iter()]


def test_the_configuration_and_a_command_can_be_taken(page, press, run):
    name, text = saved(page, press, page.locator("#repeat [data-download]"))
    assert name == "browser.toml" and tomllib.loads(text.decode())["runs"] == 30

    press(page.locator(".fault a").first)
    press(page.locator("#game-1 .more > summary"))
    copy = page.locator("#game-1 .copy").first
    press(copy)
    expect(copy).to_have_text("Copied")
    with (run / "verdicts.csv").open() as rows:
        seed = next(csv.DictReader(rows))["seed"]
    command = f"cgames train tictactoe --agent random --episodes 30 --seed {seed}"
    assert page.evaluate("navigator.clipboard.readText()") == command


def test_nothing_is_off_the_screen(page, off_screen):
    page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
    expect(page.locator("[data-packed], .stepper:not(.drawn)")).to_have_count(0)
    assert off_screen(page) == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    expect(page.locator("[data-head=Counterexample]")).to_contain_text("n = 1")
    expect(page.locator(".wrong-cells").first).to_contain_text("random on tictactoe")
    expect(page.locator("i:has-text('learner')")).to_have_count(0)
    assert page.locator("figure [data-download]").count() == 3 * page.locator("svg").count()


def test_the_controls_and_the_board_are_in_view_together(page):
    stepper = page.locator(".stepper").first
    expect(stepper.locator("svg").first).to_be_visible()
    stepper.locator(".steps").evaluate("row => row.scrollIntoView()")
    for part in [stepper.locator(".on"), stepper.locator("svg").first, page.locator("nav")]:
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(stepper.locator("svg").nth(1)).to_contain_text("which keeps the draw")
    # In pixels on the screen.
    smallest = """plot => Math.min(...[...plot.querySelectorAll("text")].map(
        (text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().d || Infinity
    ))"""
    assert page.locator("#grids svg").first.evaluate(smallest) >= 7


def test_the_filter_and_the_arrow_keys_find_a_game(page):
    games = page.locator("#games .row:visible")
    expect(games).to_have_count(12)
    games.first.locator("summary").first.focus()
    page.keyboard.press("End")
    expect(page.locator("#game-12 > summary")).to_be_focused()
    page.get_by_role("searchbox").fill("Poison(1")
    expect(games).to_have_count(3)
    expect(page.locator("#claim-1")).to_be_hidden()


def test_firefox_saves_every_kind_of_file(run, tmp_path):
    program = shutil.which(os.environ.get("FIREFOX", "firefox-esr"))
    assert program, "install Firefox, or name it in FIREFOX"
    saved = tmp_path / "saved"
    saved.mkdir()
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(saved),
        "browser.download.alwaysOpenPanel": False,
        "pdfjs.disabled": True,
    }
    # Marionette deletes the path that it is given, even the null device.
    log = str(tmp_path / "gecko.log")
    firefox = Marionette(
        bin=program, app="fxdesktop", headless=True, prefs=preferences, gecko_log=log
    )
    try:
        firefox.start_session()
        firefox.navigate(Path(shutil.copy(run / "report.html", tmp_path)).as_uri())
        wait = Wait(firefox, timeout=60)
        for part in [".stepper", "#grids", "#repeat"]:
            wanted = (By.CSS_SELECTOR, f"{part} [data-download]")
            for button in wait.until(lambda it, wanted=wanted: it.find_elements(*wanted))[:3]:
                file = saved / button.get_attribute("data-download")
                button.click()
                wait.until(lambda _, file=file: file.exists() and file.stat().st_size)
    finally:
        firefox.quit(in_app=False)
        firefox.cleanup()
    assert tomllib.loads((saved / "browser.toml").read_text())["runs"] == 30
    figures = list(saved.glob("*.svg"))
    assert len(figures) == 2
    for svg in figures:
        assert_same_figure(*(svg.with_suffix(end).read_bytes() for end in (".svg", ".png", ".pdf")))
