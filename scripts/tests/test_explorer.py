"""`cgames explore`: its page in headless Chromium, on a phone and on a desktop, and its server."""

import csv
import http.client
import io
import json
import os
import re
import signal
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

PROJECT = Path(__file__).resolve().parents[2]
CGAMES = Path(os.environ.get("CGAMES", PROJECT / "target" / "debug" / "cgames")).resolve()
PROMOTION = 'chess("7k/4P3/8/8/8/8/8/K7") & cupcake(2)'

expect.set_options(timeout=60_000)


def cgames(*arguments, folder=PROJECT):
    command = [CGAMES, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout


@contextmanager
def serving(*arguments):
    command = [CGAMES, "explore", "--port", "0", "--no-open", *arguments]
    with subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip(), process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def address():
    with serving() as (address, _):
        yield address


@contextmanager
def tab(browser, width=1280):
    context = browser.new_context(viewport={"width": width, "height": 800}, has_touch=width < 500)
    page, errors = context.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda said: "Content Security" in said.text and errors.append(said.text))
    yield page
    context.close()
    assert not errors


@pytest.fixture(params=[390, 1280])
def page(request, browser):
    with tab(browser, request.param) as page:
        yield page


def visit(page, address, game, **state):
    page.goto(f"{address}#{urlencode({'game': game, **state}, doseq=True)}")
    expect(page).to_have_title(f"{game}: cgames explore", timeout=10_000)


def place(page, name, board=0):
    return page.locator(".board").nth(board).locator(f"[data-place='{name}']")


def expect_line(page, *moves):
    labels = ["start", *(f"{number}. {name}" for number, name in enumerate(moves, 1))]
    expect(page.locator(".move")).to_have_text(labels)


def request(address, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
    text = body if body is None or isinstance(body, str) else json.dumps(body)
    connection.request("GET" if body is None else "POST", path, text, headers)
    response = connection.getresponse()
    return response.status, response.read().decode()


def test_a_combination_is_played_to_its_end(page, press, address, off_screen):
    page.goto(address)
    press(page.get_by_role("link", name="hexapawn & tictactoe"))
    expect(page.locator("#status")).to_contain_text("With best play Player 1 wins by 1")
    assert off_screen(page) == []
    # Player 1 gets the top row, and then Player 2's pawn runs through.
    moves = ["B:a1", "B:a2", "B:b1", "B:b2", "B:c1", "A:a3-a2", "A:c1-c2", "A:a2xb1"]
    for count, move in enumerate(moves, 1):
        for cell in re.findall(r"[a-c]\d", move):
            press(place(page, cell, "AB".index(move[0])))
        expect_line(page, *moves[:count])
    expect(page.locator("#status")).to_contain_text("Game over: a draw. Margin 0")
    expect(page.locator(".board h2")).to_contain_text(["won by Player 2", "won by Player 1"])
    press(page.get_by_role("button", name="Undo"))
    expect_line(page, *moves[:-1])


def test_the_arrow_keys_alone_reach_a_cell_and_the_focus_stays_on_the_board(page, address):
    visit(page, address, "tictactoe")
    page.get_by_role("button", name="Open").focus()
    for key in ["Tab", "ArrowRight", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect_line(page, "b2")
    expect(place(page, "a1")).to_be_focused()


def test_a_pawn_is_promoted_beside_a_heap(page, press, address):
    visit(page, address, PROMOTION)
    press(place(page, "e7"))
    press(place(page, "e8"))
    choices = page.locator(".board").first.locator("[data-move]")
    expect(choices).to_contain_text(["e7e8q", "e7e8r", "e7e8b", "e7e8n"])
    expect(choices.first).to_have_accessible_name(re.compile(r"e7e8q, \w+ ?[+−]?\d?( in.\d+)?$"))
    press(choices.nth(1))
    expect(page.locator("#status")).to_have_attribute("data-position", re.compile("Re8"))
    press(place(page, "take 2", 1))
    expect_line(page, "A:e7e8r", "B:take 2")
    expect(page.locator("#status")).to_contain_text("Lead −1")


def test_a_learners_blunder_is_one_click_away(page, press, tmp_path):
    train = ["train", "tictactoe", "--agent", "q", "--episodes", "200", "--json"]
    line = json.loads(cgames(*train, "--save", tmp_path / "q.json"))["refutation"]
    moves = [step["move"] for step in line["steps"]]
    with serving("tictactoe", "--load", tmp_path / "q.json") as (address, _):
        page.goto(address)
        press(page.get_by_role("button", name="The game that beats it"))
        expect_line(page, *moves)
        wrong = place(page, moves[line["mistake"]])
        expect(wrong).to_have_accessible_name(re.compile("played .*%, a blunder"))
        expect(place(page, line["right_moves"][0])).not_to_have_accessible_name(re.compile("blun"))
        press(page.get_by_role("button", name="start"))
        expect(page.locator("[aria-current=true]")).to_have_text("start")
        press(page.get_by_role("button", name="Its next mistake"))
        expect(page.locator(".place .blunder").first).to_be_visible()


def test_a_runs_folder_offers_its_learners(browser, tmp_path):
    experiment = 'runs = 2\nepisodes = 50\ngames = ["cupcake(5)"]\nagents = ["q", "menace"]'
    (tmp_path / "small.toml").write_text(experiment)
    cgames("run", "small.toml", "--out", "out", "--plots", "0", folder=tmp_path)
    with serving(tmp_path / "out") as (address, _), tab(browser) as page:
        page.goto(address)
        page.locator("#learned").get_by_role("link", name="cupcake(5)").click()
        names = ["q, run 1", "q, run 2", "menace, run 1", "menace, run 2"]
        expect(page.locator("#policy option")).to_contain_text(names)
        page.locator("#policy").select_option(index=3)
        page.locator("#against").select_option("policy")
        page.locator("#seat").select_option("2")
        expect(page.locator(".move")).to_have_count(2)
        expect(page.locator(".place .chance").first).to_be_visible()


def test_a_reload_keeps_the_game_and_the_opponent(page, press, address):
    visit(page, address, "tictactoe", against="perfect", values="false")
    press(place(page, "a1"))
    expect_line(page, "a1", "b2")
    page.reload()
    expect_line(page, "a1", "b2")
    expect(page.locator(".board .value")).to_have_count(0)
    press(place(page, "b1"))
    expect_line(page, "a1", "b2", "b1", "c1")
    expect(page.locator("#command")).to_have_text("cgames solve tictactoe --after 'a1, b2, b1, c1'")
    page.get_by_label("Show values").check()
    expect(page.locator("#truth")).to_contain_text("a draw")
    with page.expect_download() as download:
        press(page.get_by_role("button", name="SVG"))
    figure = ElementTree.parse(download.value.path()).getroot()
    words = list(figure.itertext())
    assert "Player 1 to move, lead 0" in words
    # Only a3 stops the diagonal.
    assert (words.count("D"), words.count("L−1")) == (1, 4)


def test_a_bad_game_gets_a_message_and_the_game_goes_on(page, press, address):
    visit(page, address, "nim(3)")
    for typed, said in [
        ("tictacto", "unknown game"),
        ("<img src=x>", "expected"),
        ('graph("data/graphs/diamond.csv")', "cannot read a file"),
        ('nim(1) + -graph("Cargo.toml")', "cannot read a file"),
    ]:
        page.get_by_label("Game", exact=True).fill(typed)
        press(page.get_by_role("button", name="Open"))
        expect(page.get_by_role("alert")).to_contain_text(said)
    press(place(page, "take 2"))
    expect_line(page, "take 2")


def test_what_is_out_of_reach_says_so_and_blocks_no_move(browser, address):
    with tab(browser) as page:
        visit(page, address, "chess")
        expect(page.locator("#truth")).to_contain_text("out of reach")
        visit(page, address, "connect(8,8,4)")
        expect(place(page, "d")).to_have_accessible_name("d, being solved")
        place(page, "d").click()
        expect_line(page, "drop d")
        visit(page, address, "nim(1000000)")
        page.get_by_label("A move").fill("take 999998")
        page.keyboard.press("Enter")
        expect(place(page, "take 2")).to_have_accessible_name("take 2, win +1")


def examples():
    others = ["nim(2,3) & -domineering(2,2)", "misere(hex(2, swap)) & limit(forfeit(tic), 2)"]
    return [game["example"] for game in json.loads(cgames("games", "--json"))["games"]] + others


# Chooses a move's places as a player would, and then the move itself if others have the same.
MAKE_MOVE = """({ name, board, places }) => {
    const panel = document.querySelectorAll(".board")[board];
    const find = (key, text) =>
        [...panel.querySelectorAll("button")].find((button) => button.dataset[key] === text);
    for (const place of places) find("place", place).click();
    if (!places.length || panel.querySelector("[aria-pressed=true]")) find("move", name)?.click();
}"""


@pytest.mark.parametrize("game", examples())
def test_every_move_can_be_made_and_has_the_value_that_solve_gives(game, browser, tmp_path):
    with serving(game) as (address, _), tab(browser) as page:
        page.goto(address)
        name, line = json.loads(request(address, "/api/menu", {})[1])["game"], []
        for _ in range(2):
            view = json.loads(request(address, "/api/position", {"game": name, "moves": line})[1])
            if not view["moves"]:
                break
            with (tmp_path / "moves.csv").open("w", newline="") as file:
                lines = [[", ".join([*line, move["name"]])] for move in view["moves"]]
                csv.writer(file).writerows([["moves"], *lines])
            solved = cgames("solve", game, "--positions", tmp_path / "moves.csv")
            rows = list(csv.DictReader(io.StringIO(solved)))
            for move, row in zip(view["moves"], rows, strict=True):
                visit(page, address, name, move=line)
                expect(page.locator("#status")).to_have_attribute("data-position", view["position"])
                gain = int(row["margin"]) * (3 - 2 * view["player"])
                said = f"win +{gain}" if gain > 0 else f"loss −{-gain}" if gain else "draw"
                listed = page.locator(f"[data-move={json.dumps(move['name'])}]")
                expect(listed).to_have_attribute("aria-label", re.compile(f", {re.escape(said)}"))
                places = view["boards"][move["board"]]["places"]
                assert move["places"] or not places or move["label"] in ("concede", "swap")
                page.evaluate(
                    MAKE_MOVE, {**move, "places": [places[at][0] for at in move["places"]]}
                )
                expect(page.locator("#status")).to_have_attribute("data-position", row["position"])
            line = [*line, view["moves"][0]["name"]]
        assert line


def test_two_tabs_do_not_disturb_each_other(browser, address):
    with tab(browser) as first, tab(browser) as second:
        for page in (first, second):
            visit(page, address, "tictactoe & poison(4)")
        place(first, "b2").click()
        place(second, "take 1", 1).click()
        expect_line(first, "A:b2")
        visit(second, address, "connect(8,8,4)")
        expect(first.locator("#truth")).to_contain_text("With best play Player 1 wins")
        place(first, "a1").click()
        expect_line(first, "A:b2", "A:a1")


def test_the_server_refuses_what_is_not_its_own_page_and_goes_on(address):
    port, question = urlsplit(address).port, {"game": "tic", "moves": []}
    for path, body, headers, status, said in [
        ("/", None, {"Host": f"example.org:{port}"}, 403, "Host"),
        ("/api/position", question, {"Origin": "http://example.org"}, 403, "Origin"),
        ("/api/position", question, {"Origin": "null"}, 403, "Origin"),
        ("/../Cargo.toml", None, {}, 404, "no such page"),
        ("/api/position", None, {}, 405, "POST"),
        ("/api/position", "{", {}, 400, "no question"),
        ("/api/position", {"game": "t" * 300_000}, {}, 413, "256 kB"),
        ("/api/position", {"game": "tic", "moves": ["z9"]}, {}, 400, "z9"),
        ("/api/chances", {**question, "policy": 7}, {}, 400, "no such policy"),
        ("/api/reply", {"game": "connect(8,8,4)", "seconds": 0.01}, {}, 422, ""),
        ("/api/position", question, {"Origin": f"http://localhost:{port}"}, 200, "svg"),
    ]:
        found = request(address, path, body, **headers)
        assert (found[0], said in found[1]) == (status, True), found


def test_ctrl_c_ends_the_server_while_it_solves():
    with serving() as (address, process):
        where = urlsplit(address)
        body = json.dumps({"game": "connect(8,8,4)", "wanted": ["drop a"]})
        head = f"POST /api/values HTTP/1.1\r\nHost: {where.netloc}\r\nContent-Length: {len(body)}"
        with socket.create_connection((where.hostname, where.port)) as waiting:
            waiting.sendall(f"{head}\r\n\r\n{body}".encode())
            assert request(address, "/")[0] == 200
            process.send_signal(signal.SIGINT)
            assert process.wait(timeout=10) == 3
