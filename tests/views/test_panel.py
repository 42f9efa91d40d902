"""The panel's Python side. `ask` stands in for the browser."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import hybridlib as hl
from hybridlib.views import scene
from hybridlib.views.page import CROWD, example_tastes
from hybridlib.views.points import axis_order, decimals
from hybridlib.views.report import report_html
from tests.invented import invented_tables
from tests.views.awkward import EVERY_FRONTIER, FEW, two_objectives


@pytest.fixture
def panel(small_frontier):
    return hl.explore(small_frontier)


def ask(panel, **action):
    panel.drawing._handle_custom_msg(action, [])
    return panel.drawing.state


def steer(panel, *priorities):
    for slider, value in zip(panel.sliders.values(), priorities, strict=True):
        slider.value = value
    assert not panel.drawing.state["error"]


def titles(rows):
    return [row["title"] for row in rows]


@pytest.mark.parametrize("make", EVERY_FRONTIER)
def test_sliders_select_and_recommend_as_the_frontier_does(make):
    frontier = make()
    panel = hl.explore(frontier)
    assert list(panel.sliders) == list(frontier.study.labels)
    for priorities in [*np.eye(len(panel.sliders)), np.zeros(len(panel.sliders))]:
        steer(panel, *priorities)
        expected = frontier.select(*priorities)
        assert panel.hybrid.index == panel.drawing.state["index"] == expected.index
        assert (
            titles(panel.drawing.state["top"]) == expected.recommend(panel.user)["title"].tolist()
        )
    ask(panel, split="test")
    json.dumps(panel.drawing.get_state(), allow_nan=False)


def test_options_reach_the_selection(panel, small_frontier):
    steer(panel, 0.1, 0.5, 0.4)
    ask(panel, rule="chebyshev")
    assert panel.hybrid.index == small_frontier.select(0.1, 0.5, 0.4, rule="chebyshev").index
    ask(panel, limit=100)
    assert panel.hybrid.index == 0


def test_the_limit_on_a_minimised_objective_is_a_ceiling():
    panel, prices = hl.explore(two_objectives()), two_objectives().validation[:, 0]
    steer(panel, 0, 1)
    assert prices[panel.hybrid.index] > prices.min()
    ask(panel, limit=100)
    assert prices[panel.hybrid.index] == prices.min()


def test_a_click_holds_until_a_slider_moves(panel, small_frontier):
    ask(panel, clicked=7)
    ask(panel, another=True)
    assert panel.hybrid.index == 7
    steer(panel, 1, 0, 0)
    assert panel.hybrid.index == small_frontier.select(1, 0, 0).index


def test_test_figures_wait_until_asked_for(small_frontier, monkeypatch):
    frontier, study = replace(small_frontier), small_frontier.study
    with monkeypatch.context() as patch:
        patch.delattr(hl.Study, "compare")
        panel = hl.explore(frontier)
    assert "test" not in vars(frontier)
    index, best = panel.hybrid.index, study.hybrid(study.best_constituent())
    assert ask(panel, split="test")["index"] == index
    assert panel.drawing.plot["hybrids"] == frontier.test.tolist()
    assert panel.drawing.plot["best"] == pytest.approx(best.objectives("test").tolist())


@pytest.mark.parametrize("make", EVERY_FRONTIER)
def test_the_dots_lie_where_the_axes_say(make):
    frontier = make()
    plot, (up, across, *_) = scene.plot(frontier, "test"), axis_order(frontier.study)
    svg, table = BeautifulSoup(plot["svg"], "html.parser").svg, frontier.table
    for side, name, rule, shift in ("x", across, "V", 0), ("y", up, "H", 4):
        texts = [each.find_next("text") for each in svg.select(f'.hl-rule[d*="{rule}"]')]
        values = [float(each.text.replace(",", "").replace("−", "-")) for each in texts]
        scale = np.polyfit(values, [float(each[side]) - shift for each in texts], 1)
        dots = [float(each[f"c{side}"]) for each in svg.select("circle")]
        assert dots == pytest.approx(np.polyval(scale, table[f"test_{name}"]), abs=0.1)


def test_a_preset_is_sent_once(panel, monkeypatch):
    sent = []
    monkeypatch.setattr(panel.drawing, "send_state", lambda key: sent.append(key))
    assert ask(panel, priorities=[0, 1, 0])["priorities"] == [0, 1, 0]
    assert len(sent) == 1


def test_a_move_sends_only_the_state(panel):
    sent = set()
    panel.drawing.observe(lambda change: sent.add(change.name), ["outline", "plot", "state"])
    steer(panel, 0, 1, 0)
    assert sent == {"state"}


def test_a_visitor_searches_likes_and_unlikes(panel):
    assert ask(panel, who="visitor")["top"] is None
    assert ask(panel, query="zzzzzz qqqq")["shelf"]["titles"] == []
    first = ask(panel, query="film 12 1962")["shelf"]["titles"][0]
    ask(panel, take="film 12 1962", query="")
    state = ask(panel, like=first["row"])
    assert state["shelf"]["liked"] == [first["row"]]
    assert titles(state["top"]) == panel.hybrid.recommend(liked=[first["title"]])["title"].tolist()
    assert ask(panel, unlike=first["row"])["top"] is None


def test_favourites_are_rated_highly(panel, small_data):
    short = 0
    for user in small_data.users.index[:25]:
        panel.user, history = user, small_data.history(user)
        liked = history[history["rating"] >= 4]
        assert titles(panel.drawing.state["shelf"]["titles"]) == liked["title"][:10].tolist()
        short += len(liked) < min(10, len(history))
    assert short


def test_errors_appear_in_the_panel_and_then_go(panel, monkeypatch):
    user = panel.user
    assert "<nobody>" in ask(panel, user="<nobody>")["error"]
    assert panel.user == user
    with monkeypatch.context() as patch:
        patch.setattr(hl.Frontier, "select", lambda *_, **__: 1 / 0)
        assert "ZeroDivisionError" in ask(panel, rule="chebyshev")["error"]
    steer(panel, 1, 0, 0)
    assert panel.drawing.state["rule"] == "mean"


def test_bad_arguments_are_refused_at_once(panel, small_frontier, tmp_path):
    for mistake, fix in [
        (lambda: hl.explore(small_frontier, user="nobody"), "nobody"),
        (lambda: hl.explore(small_frontier.study), "evolve"),
        (lambda: panel.save(tmp_path / "page.html", ["Film 1"]), "names"),
        (lambda: panel.save(tmp_path / "page.html", {"Mine": ["No such thing"]}), "title"),
    ]:
        with pytest.raises(hl.InputError, match=fix):
            mistake()
    assert not list(tmp_path.iterdir())


def test_the_first_user_is_typical(panel, small_data):
    counts = small_data.ratings["user"].value_counts()
    assert abs(counts[panel.user] - counts.median()) <= 1


def test_neither_the_page_nor_the_report_names_a_user(tmp_path):
    ratings = invented_tables(users=60, items=80, each=15)[0]
    ratings["user"] = "secret-" + ratings["user"].astype(str)
    twin = ratings[ratings["user"] == "secret-1"].assign(user="SECRET-1")  # earns a note
    data = hl.load(pd.concat([ratings, twin]))
    frontier = hl.Study(data, constituents=FEW, quiet=True).evolve(1, population=8)
    hl.explore(frontier, user="secret-7").save(tmp_path / "page.html")
    assert "secret" in repr(data)
    assert "secret" not in (tmp_path / "page.html").read_text("utf-8").lower()
    assert "secret" not in report_html(frontier, frontier.study.compare(frontier.picks())).lower()


@pytest.mark.parametrize("users", [12, 40, 200])
def test_example_tastes_are_shared_by_a_crowd(users):
    data = hl.load(invented_tables(users=users, items=60, each=15)[0])
    everyone = hl.Study(data, constituents=["TopPop"], quiet=True).evaluation.audience.everyone
    raters = data.ratings.groupby("item")["user"].agg(set).tolist()
    tastes = example_tastes(everyone)
    assert len(tastes) == 5 if users == 200 else tastes
    for first, *mates in tastes:
        assert all(len(raters[first] & raters[mate]) >= CROWD for mate in mates)


@pytest.mark.parametrize(
    ("values", "places"),
    [([0.1, 0.9], 3), ([12.5, 30], 2), ([5e6, 6e6], 0), ([2e-6, 7e-6], 8), ([0, 0], 3)],
)
def test_decimals_follow_the_scale(values, places):
    assert decimals(values) == places
