import html
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import hybridlib as hl
from hybridlib.views import cards, plot
from hybridlib.views.panel import typical_users
from tests.invented import invented_tables


@pytest.fixture
def panel(small_frontier):
    return hl.explore(small_frontier)


def steer(panel, *priorities):
    for slider, value in zip(panel.sliders.values(), priorities, strict=True):
        slider.value = value
    assert panel.parts["error"].html == ""


def click(part, value):
    part._handle_custom_msg({"value": value}, [])


def titles(part):
    return [html.unescape(t) for t in re.findall(r'hl-item-title" title="(.*?)"', part.html)]


def test_sliders_select_as_the_frontier_does(panel, small_frontier):
    for priorities in (1, 0, 0), (0.1, 0.9, 0), (0.2, 0.2, 0.4):
        steer(panel, *priorities)
        expected = small_frontier.select(*priorities)
        assert panel.hybrid.index == expected.index
        assert titles(panel.parts["top"]) == expected.recommend(panel.user)["title"].tolist()
    assert re.findall(r"\d+%", panel.parts["shares"].html) == ["25%", "25%", "50%"]


def test_all_sliders_at_zero_mean_equal_priorities(panel, small_frontier):
    steer(panel, 0, 0, 0)
    assert panel.hybrid.index == small_frontier.select(1, 1, 1).index


def test_buttons_give_the_papers_picks_whatever_the_options(panel, small_frontier):
    for pick in small_frontier.picks():
        panel.rule.value, panel.min_accuracy.value = "chebyshev", panel.min_accuracy.max
        panel.picks[pick.name].click()
        assert panel.hybrid.index == pick.index


def test_options_reach_the_selection(panel, small_frontier):
    steer(panel, 0.1, 0.5, 0.4)
    panel.rule.value = "chebyshev"
    assert panel.hybrid.index == small_frontier.select(0.1, 0.5, 0.4, rule="chebyshev").index
    panel.min_accuracy.value = panel.min_accuracy.max
    assert small_frontier.validation[panel.hybrid.index, 0] >= panel.min_accuracy.max
    assert "Chebyshev, accuracy ≥" in panel.parts["caption"].html


def test_a_click_holds_until_a_slider_moves(panel, small_frontier):
    click(panel.parts["plot"], 7)
    panel.another.click()
    assert panel.hybrid.index == 7
    steer(panel, 1, 0, 0)
    assert panel.hybrid.index == small_frontier.select(1, 0, 0).index


def test_test_figures_are_shown_but_do_not_select(panel, small_frontier):
    index, study = panel.hybrid.index, small_frontier.study
    panel.split.value = "test"
    assert panel.hybrid.index == index
    recall = small_frontier.test[index, 0]
    gain = recall - study.compare().loc[study.best_constituent(), "recall@10"]
    assert re.findall(r"\d\.\d+", panel.parts["scores"].html)[:2] == [
        f"{recall:.3f}",
        f"{abs(gain):.3f}",
    ]


def test_a_move_sends_neither_the_plot_nor_the_favourites(panel):
    sent = set()
    for name, part in panel.parts.items():
        part.observe(lambda _, name=name: sent.add(name), "html")
    steer(panel, 0, 1, 0)
    assert sent == {"shares", "caption", "scores", "weights", "top"}


def test_movements():
    assert cards.movements("abcd", "cbea") == [2, 0, None, -3]


def test_marks_follow_a_new_hybrid_but_not_a_new_user(panel):
    steer(panel, 0, 1, 0)
    assert "hl-new" in panel.parts["top"].html
    panel.user_box.value = " 17 "
    assert panel.user == 17
    assert "hl-new" not in panel.parts["top"].html


def test_a_visitor_searches_likes_and_unlikes(panel, small_data):
    panel.who.value = "visitor"
    assert titles(panel.parts["top"]) == []
    panel.search.value = "no such film"
    assert "No title matches" in panel.parts["likes"].html
    panel.search.value = "film 12 1962"
    title = titles(panel.parts["likes"])[0]
    row = int(re.search(r'data-value="(\d+)"', panel.parts["likes"].html)[1])
    click(panel.parts["likes"], row)
    assert titles(panel.parts["top"]) == panel.hybrid.recommend(liked=[title])["title"].tolist()
    click(panel.parts["likes"], row)
    assert titles(panel.parts["top"]) == []


def test_errors_appear_in_the_panel_and_then_go(panel, monkeypatch):
    panel.user_box.value = "<nobody>"
    assert "no user '&lt;nobody&gt;'" in panel.parts["error"].html
    assert panel.user_box.value == str(panel.user)
    with monkeypatch.context() as patch:
        patch.setattr(hl.Hybrid, "recommend", lambda *_, **__: 1 / 0)
        panel.picks["PO-nov"].click()
    assert "ZeroDivisionError" in panel.parts["error"].html
    steer(panel, 1, 0, 0)


def test_bad_arguments_are_refused_at_once(small_frontier):
    with pytest.raises(hl.InputError, match="no user"):
        hl.explore(small_frontier, user="nobody")
    with pytest.raises(hl.InputError, match="evolve"):
        hl.explore(small_frontier.study)


@pytest.mark.parametrize("size", [1, 5])
def test_one_hybrid_or_no_spread(small_frontier, size):
    flat = small_frontier.validation[:size].copy()
    flat[:, 1:] = flat[0, 1:]
    panel = hl.explore(replace(small_frontier, genes=small_frontier.genes[:size], validation=flat))
    steer(panel, 0, 1, 1)
    assert panel.parts["plot"].html.count("data-value") == size
    assert not re.search(r"\bnan", panel.parts["plot"].html + str(panel.parts["plot"].variables))


def test_seventy_thousand_users_without_titles_or_genres():
    ratings = invented_tables()[0]
    extra = pd.DataFrame({"user": np.arange(1000, 71_000), "item": 1001, "rating": 3.0})
    data = hl.load(pd.concat([ratings, extra]))
    study = hl.Study(data, constituents=["TopPop", "WIKNN"], negatives=50, probe=0.1, quiet=True)
    panel = hl.explore(study.evolve(1, population=8))
    panel.user_box.value = "70999"
    assert panel.user == 70_999
    assert titles(panel.parts["likes"]) == ["1001"]
    assert len(titles(panel.parts["top"])) == 10


def test_the_first_user_is_typical_and_the_repr_is_stable(panel, small_data):
    counts = small_data.ratings["user"].value_counts()
    assert panel.user == typical_users(small_data)[0]
    assert abs(counts[panel.user] - counts.median()) <= 1
    assert (
        panel._repr_mimebundle_()["text/plain"] == "The slider panel (run the notebook to use it)"
    )


def test_ticks_are_round_and_possible():
    assert plot.ticks(0.79, 1.06) == pytest.approx([0.8, 0.85, 0.9, 0.95, 1])
