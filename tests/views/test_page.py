"""The saved page and the report, in a browser with no network."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import hybridlib as hl
from hybridlib.views.report import report_html
from tests import browser
from tests.views import awkward
from tests.views.awkward import EVERY_FRONTIER, five_objectives

pytestmark = pytest.mark.skipif(browser.CHROMIUM is None, reason=browser.NO_BROWSER)

# Sets the sliders, and returns the hybrid's number, its top ten and what the taste likes.
MOVE = """priorities => {
    const all = selector => [...document.querySelectorAll(selector)];
    all(".hl-priority input").forEach((slider, k) => {
        slider.value = priorities[k];
        slider.dispatchEvent(new Event("input", {bubbles: true}));
    });
    return [".hl-caption b", ".hl-top .hl-title", ".hl-shelf .hl-title"]
        .map(selector => all(selector).map(each => each.textContent));
}"""


@pytest.fixture(scope="module")
def tab():
    with browser.chromium() as page:
        page.context.set_offline(True)
        yield page


@pytest.fixture
def show(tab, tmp_path):
    """Opens a frontier's page or its report. Neither may fail, or ask for another file."""
    file, events = tmp_path / "page.html", []
    listeners = {"request": lambda r: events.append(r.url), "pageerror": lambda e: events.append(e)}

    def show(frontier, report=False, width=1280, **options):
        if report:
            file.write_text(
                report_html(frontier, frontier.study.compare(frontier.picks())), "utf-8"
            )
        else:
            hl.explore(frontier).save(file, **options)
        tab.set_viewport_size({"width": width, "height": 700})
        tab.goto(file.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert set(events) == {file.as_uri()}


def agrees(shown, hybrid):
    (caption,), top, likes = shown
    assert caption == f"Hybrid {hybrid.index}"
    assert top == hybrid.recommend(liked=likes)["title"].tolist()


@pytest.mark.parametrize("make", EVERY_FRONTIER)
def test_the_page_selects_and_lists_as_python_does(show, make):
    frontier, rng = make(), np.random.default_rng(0)
    page, n = show(frontier), len(frontier.study.labels)
    tastes = page.get_by_label("Recommend to")
    page.get_by_text("Options", exact=True).click()
    for taste, (rule, label) in enumerate(
        {"mean": "Weighted mean", "chebyshev": "Chebyshev"}.items()
    ):
        tastes.select_option(index=taste)
        page.get_by_role("button", name=label).click()
        moves = np.vstack([np.eye(n), np.zeros(n), rng.integers(0, 101, (12, n)) / 100]).tolist()
        shown = page.evaluate(f"moves => moves.map({MOVE})", moves)
        for priorities, each in zip(moves, shown, strict=True):
            agrees(each, frontier.select(*priorities, rule=rule))
    for pick in frontier.picks():
        page.get_by_role("button", name=pick.name, exact=True).dispatch_event("click")
        assert page.locator(".hl-caption b").inner_text() == f"Hybrid {pick.index}"
    text = page.locator(browser.PANEL).inner_text()
    assert not re.search("NaN|undefined|Infinity|null|false", text)
    assert all(label in text for label in frontier.study.labels.values())
    assert ("These figures are sampled" in text) == frontier.study.settings.sampled


@pytest.mark.parametrize(
    ("make", "lead", "bound"),
    [(five_objectives, 1, "min_accuracy"), (awkward.two_objectives, 0, "max_price")],
)
def test_the_limit_holds(show, make, lead, bound):
    frontier = make()
    page, figures = show(frontier), frontier.validation[:, lead]
    worst, best = sorted([figures.min(), figures.max()], reverse=bound.startswith("max"))
    priorities = np.eye(len(frontier.study.labels))[-1]
    page.get_by_text("Options", exact=True).click()
    for share in 70, 100:
        page.locator(".hl-limit").fill(str(share))
        limit = {bound: best - (1 - share / 100) * (best - worst)}
        agrees(page.evaluate(MOVE, priorities.tolist()), frontier.select(*priorities, **limit))
    assert frontier.select(*priorities, **limit).index != frontier.select(*priorities).index


def test_figures_are_the_splits_and_a_lower_cost_is_good(show):
    frontier = five_objectives()
    page, study = show(frontier), frontier.study
    page.evaluate(MOVE, [1, 0, 0, 0, 0])
    page.get_by_role("button", name="Test").click()
    ours = frontier.select(cost=1).objectives("test")["cost"]
    theirs = study.hybrid(study.best_constituent()).objectives("test")["cost"]
    tile = page.locator(".hl-tiles > div").first
    expect(tile.locator("strong")).to_have_text(f"{ours:,.0f}")
    expect(tile.locator(".hl-up")).to_have_text(f"−{theirs - ours:,.0f}")


def test_pointing_or_focusing_says_why(show, small_frontier):
    liked = ["Film 3", "Film 8"]
    page = show(small_frontier, tastes={"Mine": liked})
    table = hl.explore(small_frontier).hybrid.explain(liked=liked)
    rows = page.get_by_role("listitem")
    for rank, reach in (2, rows.nth(1).hover), (9, rows.nth(8).focus):
        reach()
        why = page.get_by_role("tooltip")
        expect(why).to_contain_text(table.loc[rank, "title"])
        cells = [row.split() for row in why.locator(".hl-bars > div").all_inner_texts()]
        shown = {name: float(value.replace("−", "-")) for name, value in cells}
        parts = table.loc[rank, list(small_frontier.study.constituents)]
        assert shown == pytest.approx(
            parts[parts.index.isin(shown) | (parts != 0)].to_dict(), abs=0.006
        )
    page.keyboard.press("Escape")
    expect(why).to_have_count(0)


def test_marks_follow_a_new_hybrid_but_not_a_new_taste(show, small_frontier):
    page = show(small_frontier)
    before, after = (page.evaluate(MOVE, q)[1] for q in ([1, 0, 0], [0.5, 0.5, 0]))
    moves = [before.index(t) - place if t in before else None for place, t in enumerate(after)]
    marks = ["new" if m is None else f"▲{m}" if m > 0 else f"▼{-m}" if m else "" for m in moves]
    assert page.locator(".hl-top .hl-mark").all_inner_texts() == marks != [""] * 10
    page.get_by_label("Recommend to").select_option(index=1)
    assert page.locator(".hl-top .hl-mark").all_inner_texts() == [""] * 10


@pytest.mark.parametrize("make", [awkward.awkward_frontier, five_objectives])
def test_on_a_phone_the_sliders_and_titles_are_in_view_together(show, make):
    page = show(make(), width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert browser.overlaps(page.locator(browser.PANEL)) == []
    assert browser.sliders_to_titles(page) < 640


@pytest.mark.parametrize("make", EVERY_FRONTIER)
def test_the_report_is_complete_and_fits_a4(show, make):
    frontier = make()
    page, study = show(frontier, report=True, width=688), frontier.study  # A4 less its margins
    table, text = study.compare(frontier.picks()), page.locator("body").inner_text()
    assert study.data.name in page.locator("h1").inner_text()
    assert all(each.meaning in text for each in frontier.evaluation.objectives.values())
    assert all(note in text for note in study.notes)
    assert ("own leader" in text) == ("TopPop" in study.constituents) != ("not tried" in text)
    assert ("These figures are sampled" in text) == study.settings.sampled
    agrees(page.evaluate(MOVE, [1] * len(study.labels)), frontier.select())

    cells = (
        """tables => tables.map(t => [...t.rows].map(r => [...r.cells].map(c => c.textContent)))"""
    )
    picks, *parts = page.locator("table").evaluate_all(cells)
    assert ["hybrid (row of frontier.csv)", *(str(p.index) for p in frontier.picks())] in picks
    shown = {
        (row[0], column): cell
        for head, *rows in parts
        for row in rows
        for column, cell in zip(head, row, strict=True)
    }
    for (name, column), value in table.select_dtypes("number").stack().items():
        mark, figure = re.fullmatch("([▲▼]?) ?(.*)", shown[name, column]).groups()
        assert float(figure.replace("−", "-").replace(",", "")) == pytest.approx(value, 0.01, 1e-4)
        assert not mark or mark + column in table.loc[name, "significant"]
    assert "".join(shown["PO-mean", c] for c in table if ("PO-mean", c) in shown).count(
        "▲"
    ) == table.loc["PO-mean", "significant"].count("▲")

    page.emulate_media(media="print")
    boxes = [each.bounding_box() for each in page.locator("table").all()]
    page.emulate_media(media="screen")
    assert max(box["x"] + box["width"] for box in boxes) <= 688


def test_the_report_admits_defeat(show, small_study):
    weak = small_study.frontier(
        np.eye(len(small_study.constituents))[[small_study.constituents.index("TopPop")]]
    )
    findings = show(weak, report=True).locator("ul").first.inner_text()
    assert "worse" in findings.split("\n")[0]
    assert "blending gained nothing" in findings


@pytest.mark.skipif(browser.FIREFOX is None, reason="needs Firefox on PATH")
def test_the_page_in_firefox(small_frontier, tmp_path):
    hl.explore(small_frontier).save(tmp_path / "page.html")
    with browser.firefox(tmp_path / "page.html") as (evaluate, _):
        for priorities in [1, 0, 0], [0.2, 0.7, 0.1]:
            agrees(evaluate(f"({MOVE})({priorities})"), small_frontier.select(*priorities))
