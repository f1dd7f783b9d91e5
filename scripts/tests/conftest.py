"""A browser for the tests of the pages. CHROMIUM names it; the default is `chromium` on the path."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

# Every text, picture and button that reaches past the side of the screen, and cannot be scrolled.
OFF_SCREEN = """() => {
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const boxes = [...document.querySelectorAll("svg, button")].map((e) => [e.outerHTML, e, e]);
    while (walker.nextNode()) {
        const [range, node] = [new Range(), walker.currentNode];
        range.selectNodeContents(node);
        if (node.data.trim()) boxes.push([node.data, range, node.parentElement]);
    }
    const outside = ([, box, element]) => {
        const { left, right, width } = box.getBoundingClientRect();
        const scrolls = element.closest(".moves, .plot, nav");
        return !scrolls && width > 0 && (left < 0 || right > innerWidth);
    };
    return boxes.filter(outside).map(([text]) => text.slice(0, 80));
}"""


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "install Chromium, or name it in CHROMIUM"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(params=["mouse", "keyboard"])
def press(request):
    return lambda control: control.click() if request.param == "mouse" else control.press("Enter")


@pytest.fixture
def off_screen():
    return lambda page: page.evaluate(OFF_SCREEN)
