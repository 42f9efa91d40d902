"""One session in real JupyterLab, from Run All to reopening. The tests run in this order."""

import shutil
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests import browser
from tests.views.awkward import AWKWARD, awkward_frontier

pytestmark = pytest.mark.skipif(browser.CHROMIUM is None, reason=browser.NO_BROWSER)
expect.set_options(timeout=15_000)

SETUP = f"""
import os, sys, time
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
os.environ.pop("TQDM_DISABLE", None)
import hybridlib as hl
from hybridlib.runtime import progress
from tests.views.awkward import awkward_frontier
frontier = awkward_frontier()
with progress("Waiting", 7) as bar:
    for _ in range(7):
        time.sleep(0.1)
        bar.update()
"""
LIGHT = 'assert "plotly" not in sys.modules, "The panel must open without importing plotly."'
CELLS = SETUP, "hl.explore(frontier, user=3)", LIGHT, *["pass\n" * 40] * 3


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return browser.write_notebook(tmp_path_factory.mktemp("lab") / "panel.ipynb", *CELLS)


@pytest.fixture(scope="module")
def page(path):
    with browser.open_notebook(path) as page:
        page.locator(".jp-Cell").last.scroll_into_view_if_needed()
        browser.run_all(page)
        yield page


@pytest.fixture
def panel(page):
    return browser.panel(page)


def expect_selected(panel, hybrid, **person):
    expect(panel.locator(".hl-caption b")).to_have_text(f"Hybrid {hybrid.index}")
    titles = hybrid.recommend(**person or {"user": 3})["title"].tolist()
    expect(panel.locator(".hl-top .hl-title")).to_have_text(titles)


def test_run_all_ends_at_the_panel(page):
    expect(page.get_by_role("slider", name="Accuracy")).to_be_in_viewport()
    expect(page.get_by_text("Not live")).to_be_hidden()


def test_dragging_and_clicking(page, panel):
    frontier = awkward_frontier()
    expect(panel.locator(".hl-weights")).to_contain_text(AWKWARD)
    browser.drag(panel, "Accuracy", -0.05)
    browser.drag(panel, "Diversity", -0.05)
    expect_selected(panel, frontier.select(novelty=1))
    for pick in frontier.picks():
        panel.get_by_role("button", name=pick.name, exact=True).click()
        expect_selected(panel, pick)
    dot = panel.locator(".hl-plot svg").first.locator("circle").first
    dot.click(force=True)
    expect_selected(panel, frontier[0])
    place = f"translate({float(dot.get_attribute('cx')):g},{float(dot.get_attribute('cy')):g})"
    expect(panel.locator(".hl-marker")).to_have_attribute("transform", place)

    panel.get_by_label("User id").fill(AWKWARD)
    page.keyboard.press("Enter")
    expect(panel.get_by_role("alert")).to_contain_text(AWKWARD)
    expect(panel.get_by_label("User id")).to_have_value("3")
    for user in 4, 3:
        panel.get_by_label("User id").fill(f" {user} ")
        page.keyboard.press("Enter")
        expect_selected(panel, frontier[0], user=user)


def test_the_keyboard_reaches_sliders_toggles_and_dots(page, panel):
    frontier = awkward_frontier()
    panel.get_by_role("button", name="PO-nov").press("Enter")
    expect(panel.locator(".hl-priority b")).to_have_text(["15%", "85%", "0%"])
    for _ in range(3):
        panel.get_by_role("slider", name="Diversity").press("ArrowUp")
    expect(panel.locator(".hl-priority b")).to_have_text(["15%", "83%", "3%"])

    panel.get_by_role("button", name="Test").focus()
    page.keyboard.press("Shift+Tab")
    expect(panel.locator('[aria-pressed="true"]:focus')).to_have_css("outline-style", "solid")
    for key in "Tab", "Tab", "End", "ArrowLeft":
        page.keyboard.press(key)
    expect_selected(panel, frontier[-2])
    expect(panel.locator(".hl-plot")).to_have_css("outline-style", "solid")

    panel.locator("summary").press("Enter")
    panel.get_by_label("Accuracy at least").press("ArrowRight")
    expect(panel.locator(".hl-caption")).to_contain_text("accuracy ≥")
    panel.locator("summary").press("Enter")


def test_a_visitor_types_at_once_and_double_clicks(page, panel):
    frontier, liked = awkward_frontier(), panel.locator('.hl-shelf [aria-pressed="true"]')
    panel.get_by_role("button", name="PO-mean").click()
    panel.get_by_role("button", name="You", exact=True).click()
    page.keyboard.type("m")  # to JupyterLab, this means Markdown
    expect(panel.locator(".hl-search")).to_have_value("m")
    page.keyboard.press("Backspace")
    page.keyboard.type("up 12\nup 40\n")
    expect(liked).to_have_count(2)
    page.keyboard.type("up 77")
    match = panel.locator(".hl-shelf button").first
    expect(match).to_contain_text('"77"')
    match.click()
    expect(liked).to_have_count(3)
    page.mouse.down(click_count=2)  # the second half of a double click
    page.mouse.up(click_count=2)
    page.keyboard.type("up 90\n")
    titles = [f'{AWKWARD} "{number}"' for number in (12, 40, 77, 90)]
    expect(liked.locator(".hl-title")).to_have_text(titles)
    expect_selected(panel, frontier.select(), liked=titles)
    expect(page.locator(".jp-MarkdownCell")).to_have_count(0)
    panel.get_by_role("button", name="A user").click()
    expect_selected(panel, frontier.select())


@pytest.mark.parametrize("width", [768, 1024, 1280])
def test_sliders_and_titles_are_in_view_together(page, panel, width):
    page.set_viewport_size({"width": width, "height": 768})
    page.wait_for_function("w => document.querySelector('#main').offsetWidth === w", arg=width)
    expect(page.locator("#filebrowser")).to_be_visible()
    assert browser.overlaps(panel) == []
    assert browser.sliders_to_titles(panel) < page.locator(".jp-Notebook").bounding_box()["height"]


def test_a_kernel_that_does_not_answer_shows(page, panel):
    kernel = "window.jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    page.evaluate(f"void ({kernel}.sendShellMessage = () => ({{}}))")  # as if the cable were cut
    browser.drag(panel, "Novelty", 0.9)
    expect(panel.get_by_role("status")).to_contain_text("Not live")
    page.evaluate(f"delete {kernel}.sendShellMessage")
    panel.get_by_role("button", name="PO-acc", exact=True).click()
    expect(panel.locator(".hl-notice")).to_be_hidden()


def test_a_stopped_kernel_shows(page, panel):
    page.get_by_alt_text("A picture of the slider panel").wait_for(state="attached")
    browser.command(page, "docmanager:save")
    page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.shutdown()")
    expect(panel.get_by_role("status")).to_contain_text("Not live")
    assert "for these priorities" not in panel.inner_text()


@pytest.mark.parametrize("trusted", [True, False])
def test_a_reopened_notebook_shows_a_picture_and_no_error(page, path, trusted):
    copy = Path(shutil.copy(path, path.with_name(f"{trusted}.ipynb")))
    if not trusted:  # any change breaks the signature
        notebook = nbformat.read(copy, as_version=4)
        notebook.cells[-1].source += " "
        nbformat.write(notebook, copy)
    browser.command(page, "docmanager:open", path=copy.name)
    notebook = page.get_by_role("tabpanel", name=copy.name)
    picture = notebook.get_by_alt_text("A picture of the slider panel")
    expect(picture).to_be_visible()
    expect(picture).to_have_js_property("naturalWidth", 1000)
    expect(notebook.get_by_text("To bring them to life")).to_be_visible()
    # JupyterLab gives up on the widget only if it trusts the notebook. The complaint is hidden.
    expect(notebook.get_by_text("model not found")).to_have_count(int(trusted))
    assert "widget" not in notebook.inner_text()
    assert "Waiting:" not in notebook.inner_text()
