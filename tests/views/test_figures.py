from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import hybridlib as hl
from hybridlib.views import figures, labels
from tests.views.awkward import AWKWARD, EVERY_FRONTIER, five_objectives, two_objectives

TABLE = pd.DataFrame({AWKWARD: [1.0, 20, 300], "b": [3, 2, 1], "kind": [AWKWARD, "x", "x"]})
EVERY_FIGURE = {
    "frontier": lambda f: figures.frontier(f, "test", f.picks()),
    "frontier_3d": figures.frontier_3d,
    "triangle": figures.triangle,
    "growth": figures.growth,
    "weights": lambda f: figures.weights(replace(f[0], name=AWKWARD)),
    "frontiers": lambda f: figures.frontiers({AWKWARD: f}),
}
EVERY_CHART = {
    "lines": lambda: figures.lines(TABLE[AWKWARD], AWKWARD, AWKWARD, "y", True, True),
    "bars": lambda: figures.bars(TABLE.set_index("kind"), AWKWARD, "x", AWKWARD),
    "scatter": lambda: figures.scatter(TABLE, AWKWARD, "b", AWKWARD, "kind", "kind"),
}


def check(figure):
    layout = figure.layout
    assert layout.title.text
    assert any(a.title.text for a in (layout.yaxis, layout.scene.yaxis, layout.ternary.baxis))
    stored = figure.to_json()
    assert len(stored) < 30_000
    assert "$" not in stored
    assert "Up\\u003c" not in stored and "Up<" not in stored


@pytest.mark.parametrize("name", EVERY_FIGURE)
@pytest.mark.parametrize("make", EVERY_FRONTIER)
def test_figures_are_titled_small_and_literal(name, make):
    check(EVERY_FIGURE[name](make()))


@pytest.mark.parametrize("name", EVERY_CHART)
def test_charts_are_titled_small_and_literal(name):
    check(EVERY_CHART[name]())


def test_the_weights_name_their_hybrid(small_frontier):
    for hybrid, name in [
        (small_frontier[3], "hybrid 3"),
        (small_frontier.picks()[0], "PO-mean"),
        (small_frontier.study.hybrid({"EASE": 1}), "the hybrid"),
    ]:
        assert figures.weights(hybrid).layout.title.text.split(",")[0] == f"The weights of {name}"


def test_frontier_plots_the_split_and_names_every_method(small_frontier):
    study, picks = small_frontier.study, small_frontier.picks()
    figure = figures.frontier(small_frontier, "test", picks)
    cloud = figure.data[0]
    assert np.c_[cloud.y, cloud.x, cloud.marker.color] == pytest.approx(small_frontier.test)
    table = study.compare(picks).drop("Chance")
    heights = {note.text: note.y for note in figure.layout.annotations}
    assert heights == pytest.approx(table["recall@10"].to_dict())


def test_a_similarity_is_called_one(small_data, small_frontier):
    study = hl.Study(
        small_data, preset="paper", constituents=["TopPop", "WIKNN"], probe=0.1, quiet=True
    )
    paper = study.evolve(1, population=8)
    for figure in figures.frontier, figures.frontier_3d, figures.triangle:
        assert "similarity" in figure(paper).to_json()
    assert "sampled" in figures.frontier(paper).layout.title.text
    assert "sampled" not in figures.frontier(small_frontier).layout.title.text
    with pytest.raises(hl.InputError, match="alike"):
        figures.frontiers({"paper": paper, "ours": small_frontier}, x="diversity")


@pytest.mark.parametrize("rule", ["mean", "chebyshev"])
def test_triangle_shows_what_each_priority_vector_selects(small_frontier, rule):
    cells = figures.triangle(small_frontier, rule).data[0]
    for a, b, c, index in np.c_[cells.a, cells.b, cells.c, cells.customdata][::37].tolist():
        assert small_frontier.select(a, b, c, rule=rule).index == index
    beside = (abs(cells.a.astype(int) - cells.a[:, None]) <= 2) & (cells.b == cells.b[:, None])
    tint, hybrid = (each == each[:, None] for each in (cells.marker.color, cells.customdata))
    assert (tint == hybrid)[beside].all()


def test_growth_runs_from_the_first_generation_to_the_last(small_frontier):
    first, *_, last, volume, _ = figures.growth(small_frontier).data
    assert (first.name, last.name) == ("0", str(small_frontier.search.generations))
    assert last.y.max() == pytest.approx(small_frontier.validation[:, 0].max())
    assert volume.y[-1] == pytest.approx(small_frontier.hypervolume())


def test_an_outline_only_gives_up_one_objective_for_the_other(small_frontier):
    outline = figures.frontiers({"ours": small_frontier}).data[1]
    assert (np.diff(outline.x) >= 0).all() and (np.diff(outline.y) < 0).all()
    assert outline.y[0] == pytest.approx(small_frontier.test[:, 0].max())


def test_scatter_colours_by_number_or_category_and_skips_missing_points():
    table = TABLE.assign(b=[3, np.nan, 1])
    assert len(figures.scatter(table, AWKWARD, "b", "t", colour="kind").data) == 2
    figure = figures.scatter(table, AWKWARD, "b", "t", colour=AWKWARD, text="kind")
    assert figure.data[0].marker.color.tolist() == [1, 20, 300]
    assert len(figure.layout.annotations) == 2


def test_mistakes_name_the_fix(small_frontier):
    for mistake, fix in [
        (lambda: figures.frontier(small_frontier, "train"), "validation"),
        (lambda: figures.triangle(small_frontier, "median"), "chebyshev"),
        (lambda: figures.frontiers({"a": small_frontier}, x="speed"), "novelty"),
        (lambda: figures.scatter(TABLE, "a", "b", "t"), "kind"),
    ]:
        with pytest.raises(hl.InputError, match=fix):
            mistake()


@pytest.mark.parametrize("seed", range(5))
def test_crowded_labels_stay_apart_and_inside(seed):
    rng, size = np.random.default_rng(seed), (370, 270)
    names = [f"Method{number}" for number in range(17)]
    points = rng.normal((185, 110), (50, 35), (17, 2))
    centres, _ = labels.place(names, points, rng.uniform(100, 250, (500, 2)), size, 12)
    halves = labels.half_sizes(names, 12)
    overlap = (abs(centres[:, None] - centres) < halves[:, None] + halves).all(axis=2)
    assert overlap.sum() == len(names)  # each with itself
    assert (centres >= halves).all() and (centres + halves <= size).all()


def test_a_label_stands_by_its_own_point_even_in_a_crowd():
    names, cloud = ["EASE", "PureSVD50"], np.mgrid[110:260:8, 60:260:8].reshape(2, -1).T
    for across in range(115, 150, 5):
        points = np.array([[100.0, 100.0], [across, 105]])  # the second is in the cloud
        centres = labels.place(names, points, cloud, (370, 260), 12)[0]
        outside = abs(centres[:, None] - points) - labels.half_sizes(names, 12)[:, None]
        assert np.linalg.norm(outside.clip(0), axis=2).argmin(axis=1).tolist() == [0, 1]


def test_any_objectives_can_take_the_axes():
    frontier = five_objectives()
    table, figure = frontier.table, figures.frontier(frontier)
    assert figure.data[0].y == pytest.approx(table["validation_accuracy"].to_numpy())
    assert figure.data[0].x.tolist() == table["validation_cost"].tolist()
    figure = figures.frontier(frontier, x="price", y="coverage", colour="cost")
    shown = np.c_[figure.data[0].x, figure.data[0].y, figure.data[0].marker.color]
    assert shown == pytest.approx(frontier.validation[:, [3, 4, 0]])
    assert figure.layout.xaxis.title.text == frontier.study.labels["price"]


def test_an_outline_prefers_less_of_what_is_minimised():
    frontier = two_objectives()
    outline = figures.frontiers({"ours": frontier}, "price", "novelty", "validation").data[1]
    assert len(outline.x) == len(frontier) > 1
    assert (np.diff(outline.x) < 0).all() and (np.diff(outline.y) < 0).all()
