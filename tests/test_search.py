import os
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from deap import tools
from hypothesis import given
from hypothesis import strategies as st

import hybridlib as hl
from hybridlib.search import loop, spea2
from hybridlib.search.operators import Individual
from tests.oracle import dominates

seeds = st.integers(0, 9999)


@given(seeds)
def test_fitness_follows_the_definition(seed):
    points = np.random.default_rng(seed).integers(5, size=(30, 3)).astype(float)
    strength = [sum(dominates(a, b) for b in points) for a in points]
    expected = [
        sum(s for a, s in zip(points, strength, strict=True) if dominates(a, b))
        + 1 / (2 + sorted(np.linalg.norm(points - b, axis=1))[5])
        for b in points
    ]
    kept, fitness = spea2.survivors(points, 25, scale=False)
    assert fitness == pytest.approx(expected)
    assert sorted(fitness[kept]) == pytest.approx(sorted(expected)[:25])


@given(seeds)
def test_truncation_agrees_with_deap(seed):
    points = np.random.default_rng(seed).dirichlet([1, 1, 1], 40)  # none dominates another
    pool = [Individual([i]) for i in range(40)]
    for individual, point in zip(pool, points, strict=True):
        individual.fitness.values = point
    expected = sorted(individual[0] for individual in tools.selSPEA2(pool, 15))
    assert spea2.survivors(points, 15, scale=False)[0].tolist() == expected


def test_selection_ignores_the_units_of_the_objectives():
    points = np.random.default_rng(0).dirichlet([1, 1, 1], 60)
    assert np.array_equal(
        spea2.survivors(points, 20)[0], spea2.survivors(points * [1, 64, 1024], 20)[0]
    )


def test_the_frontier_is_all_that_was_never_dominated(small_study, monkeypatch):
    record = loop.Record(0.5 * small_study.best_recall)
    monkeypatch.setattr(loop, "Record", lambda floor: record)
    frontier = small_study.evolve(8, population=20)
    feasible = {row[2:] for row in record.measured.values() if row[1] >= record.floor}
    expected = {a for a in feasible if not any(dominates(b, a) for b in feasible)}
    assert set(map(tuple, frontier.validation.tolist())) == expected
    assert len(frontier) == len(expected) > 20
    assert np.array_equal(small_study.objectives(frontier.genes), frontier.validation)


def test_hypervolume_grows(small_frontier):
    volumes = small_frontier.growth()["hypervolume"]
    assert volumes.is_monotonic_increasing
    assert volumes.iloc[-1] == pytest.approx(small_frontier.hypervolume())
    assert volumes.iloc[-1] > volumes.iloc[0]


def test_the_global_random_state_is_neither_used_nor_changed(small_study, small_frontier):
    random.seed(99)
    state = random.getstate()
    assert np.array_equal(small_study.evolve(10, population=40).genes, small_frontier.genes)
    assert random.getstate() == state


def test_the_number_of_threads_does_not_matter():
    script = "import hybridlib as hl; print(hl.Study(hl.load()).evolve(2).table.to_csv())"

    def run(threads):
        names = "NUMBA_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "PYTHONHASHSEED"
        env = os.environ | dict.fromkeys(names, threads)
        return subprocess.check_output([sys.executable, "-c", script], env=env, text=True)

    assert run("1") == run("3")


def test_an_interrupt_keeps_the_frontier_so_far(small_study, capsys):
    toolbox, calls = small_study.toolbox(), iter(range(99))

    def select(pool, size):
        if next(calls) == 3:
            raise KeyboardInterrupt
        return spea2.select(pool, size)

    toolbox.register("select", select)
    frontier = small_study.evolve(50, toolbox=toolbox)
    assert "after 3 generations" in capsys.readouterr().out
    assert np.array_equal(frontier.genes, small_study.evolve(3).genes)


def test_the_paper_preset(small_data):
    study = hl.Study(small_data, preset="paper", quiet=True)
    frontier = study.evolve(5)
    assert len(study.constituents) == 8
    assert 0 <= frontier.genes.min() <= frontier.genes.max() <= 1
    assert "rerank" not in frontier.table
    assert "similarity" in study.labels["diversity"]
    assert "similarity" in study.compare().columns.name


@pytest.mark.parametrize("operators", ["paper", "smooth"])
@pytest.mark.parametrize("names", [["EASE"], ["TopPop", "WRMF"]])
def test_a_search_over_some_constituents(small_study, operators, names):
    table = small_study.evolve(3, constituents=names, rerank=False, operators=operators).table
    assert [name for name in small_study.constituents if table[name].any()] == names


@pytest.mark.parametrize(
    "settings",
    [
        {"generations": -1},
        {"population": 1},
        {"floor": 2},
        {"sined": True},
        {"constituents": ["?"]},
    ],
)
def test_bad_settings_are_refused(small_study, settings):
    with pytest.raises(hl.InputError):
        small_study.evolve(**settings)


def test_two_searches_in_threads_do_not_disturb_each_other(small_study):
    def search(seed):
        toolbox = small_study.toolbox()
        mate = toolbox.mate
        toolbox.register("mate", lambda *pair: time.sleep(0.001) or mate(*pair))  # gives way
        return small_study.evolve(5, toolbox=toolbox, population=30, seed=seed).genes.tolist()

    alone = list(map(search, [0, 1]))
    assert alone[0] != alone[1]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(search, [0, 1])) == alone


def test_a_toolbox_brings_its_settings(small_study):
    frontier = small_study.evolve(3, toolbox=small_study.toolbox(signed=False, rerank=False))
    assert (frontier.search.signed, frontier.search.rerank) == (False, False)
    assert np.array_equal(frontier.genes, small_study.evolve(3, signed=False, rerank=False).genes)
    with pytest.raises(hl.InputError, match="another rerank"):
        small_study.evolve(3, toolbox=small_study.toolbox(), rerank=False)


@pytest.mark.parametrize(
    ("step", "operator"), [("select", tools.selNSGA2), ("parents", tools.selTournamentDCD)]
)
def test_one_of_deaps_selections_may_be_registered_alone(small_study, step, operator):
    toolbox = small_study.toolbox()
    toolbox.register(step, operator)
    volumes = small_study.evolve(4, toolbox=toolbox).growth()["hypervolume"]
    assert volumes.iloc[-1] > volumes.iloc[0]


@pytest.mark.parametrize(
    ("change", "message"),
    [(lambda genes: [np.nan, *genes[1:]], "NaN"), (lambda genes: genes[1:], "length")],
)
def test_a_faulty_operator_is_named(small_study, change, message):
    toolbox = small_study.toolbox()
    toolbox.register("mutate", lambda individual: (Individual(change(individual)),))
    with pytest.raises(hl.InputError, match=message):
        small_study.evolve(3, toolbox=toolbox)


@pytest.mark.parametrize(
    "points", [[[np.inf, 1, 1]], [[np.nan, 1, 1]], np.ones((3, 2)), np.ones(6), "a"]
)
def test_hypervolume_refuses_what_is_not_points(small_study, points):
    with pytest.raises(hl.InputError, match="rows of 3 finite"):
        small_study.hypervolume(points)


def test_hypervolume_by_hand(small_study):
    boxes = small_study.reference_point + np.array([[2, 1, 1], [1, 1, 3], [9, 9, -1]])
    assert small_study.hypervolume(boxes) == pytest.approx(2 + 3 - 1)
    assert small_study.hypervolume([]) == 0


def test_any_rows_of_genes_make_a_frontier(small_study, small_frontier):
    genes = np.random.default_rng(0).normal(0, 2, (60, len(small_study.constituents)))
    points, frontier = small_study.objectives(genes).tolist(), small_study.frontier(genes)
    assert sorted(frontier.validation.tolist()) == sorted(
        a for a in points if not any(dominates(b, a) for b in points)
    )
    assert frontier.select(novelty=1).objectives()["novelty"] == max(point[1] for point in points)
    assert np.array_equal(small_study.frontier(small_frontier.table).genes, small_frontier.genes)


def test_the_rival_has_two_knobs_on_the_best_constituent(small_study):
    rival = small_study.rival()
    used = {name for hybrid in rival for name, weight in hybrid.weights.items() if weight}
    assert used == {small_study.best_constituent(), "TopPop"}
    assert rival.validation[0, 0] >= small_study.best_recall
    assert rival.genes[:, -1].max() > 0.5
