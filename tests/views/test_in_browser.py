from pathlib import Path

import pytest
from playwright.sync_api import expect

from hybridlib.views.report import report_html
from tests import browser
from tests.views.awkward import AWKWARD, awkward_frontier

pytestmark = pytest.mark.skipif(browser.CHROMIUM is None, reason=browser.NO_BROWSER)
expect.set_options(timeout=30_000)

SETUP = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
import hybridlib as hl
from tests.views.awkward import awkward_frontier
frontier = awkward_frontier()
"""


def test_dragging_and_clicking_in_jupyterlab(tmp_path):
    frontier = awkward_frontier()
    cells = SETUP, "hl.explore(frontier, user=3)", "hl.explore(frontier, user=4)"
    with browser.open_notebook(browser.write_notebook(tmp_path / "panel.ipynb", *cells)) as page:
        browser.run_all(page)
        other = browser.panel(page, 1)
        untouched = other.inner_text()
        panel = browser.panel(page)
        top, plot = panel.locator(".hl-top-part .hl-item-title"), panel.locator(".hl-plot-part")

        def expect_selected(hybrid):
            expect(top).to_have_text(hybrid.recommend(3)["title"].tolist())
            dot = plot.locator(f'[data-value="{hybrid.index}"]')
            x, y = (float(dot.get_attribute(name)) for name in ("cx", "cy"))
            place = f"matrix(1, 0, 0, 1, {x:g}, {y:g})"
            expect(plot.locator(".hl-marker")).to_have_css("transform", place)

        before = top.all_inner_texts()
        assert all(title.startswith(AWKWARD) for title in before)
        expect(plot).to_contain_text(AWKWARD)
        expect(panel.locator(".hl-weights")).to_contain_text(AWKWARD)

        browser.drag(panel, "Accuracy", -0.05)
        browser.drag(panel, "Diversity", -0.05)
        expect_selected(frontier.select(novelty=1))
        assert top.all_inner_texts() != before

        # Dots overlap, so find one whose centre is in view.
        index = plot.evaluate(
            """(plot, selected) => [...plot.querySelectorAll("[data-value]")].find(dot => {
                const {x, y, width, height} = dot.getBoundingClientRect();
                const hit = document.elementFromPoint(x + width / 2, y + height / 2);
                return hit === dot && dot.dataset.value != selected;
            }).dataset.value""",
            frontier.select(novelty=1).index,
        )
        plot.locator(f'[data-value="{index}"]').click()
        expect_selected(frontier[int(index)])

        panel.get_by_label("id", exact=True).fill(AWKWARD)
        page.keyboard.press("Enter")
        expect(panel.get_by_role("alert")).to_contain_text(AWKWARD)
        assert other.inner_text() == untouched


def test_the_report_needs_no_network(tmp_path):
    frontier, file = awkward_frontier(), tmp_path / "report.html"
    file.write_text(report_html(frontier, frontier.study.compare(frontier.picks())), "utf-8")
    with browser.chromium() as page:
        requests = []
        page.context.set_offline(True)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        dots = page.locator(".scatterlayer .trace").first.locator(".point")
        expect(dots).to_have_count(len(frontier))
        for place in "h1", ".gtitle", ".annotation-text", "tbody th":
            expect(page.locator(place, has_text=AWKWARD)).to_have_count(1)
        assert requests == [file.as_uri()]
