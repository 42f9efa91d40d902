"""What the hybrid gains over EASE, its best constituent, STREAM, two knobs and random search.

Picks are chosen on validation and measured on test, as the mean of three seeds. The 95% intervals
come from resampling users, with the same draws for every method and seed.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import hybridlib as hl
from benchmarks.report import show
from tests import browser

SEEDS, DRAWS = (0, 1, 2), 200
WANTED = np.array([0.08, 0.16])  # the balanced pick seeks EPC and EILD gains in this proportion


def resampled(study, genes, draws):
    """Draw × hybrid × objective on test. Draw 0 is the users as they are."""
    scored = study.evaluation["test"]
    weights = draws[:, scored.split.users]
    weights = weights / weights.sum(axis=1, keepdims=True)
    parts = []
    for some in np.array_split(np.atleast_2d(genes), -(-len(genes) // 64)):
        lists = scored.lists(some)
        values = [each.function(lists) for each in study.evaluation.objectives.values()]
        parts.append(np.stack([weights @ each.T for each in values], axis=-1))
    return np.concatenate(parts, axis=1)


def balanced(frontier):
    """The most novel and diverse at once, of those that keep 97% of EASE's recall."""
    study = frontier.study
    ease = study.hybrid("EASE").objectives().to_numpy()
    allowed = frontier._allowed({}, 1 - 0.97 * ease[0] / study.best_recall)
    gain = ((frontier.validation[:, 1:] - ease[1:]) / WANTED).min(axis=1)
    return int(np.argmax(np.where(allowed, gain, -np.inf)))


def random_search(study, evaluations):
    """The frontier of the constituents, and of guesses with a few large weights each."""
    rng, k = np.random.default_rng(study.seed), len(study.constituents)
    n = evaluations - k
    weights = rng.dirichlet([0.2] * k, n) * rng.choice([1, 1, -1], (n, k))
    return study.frontier(np.vstack([np.eye(k, k + 1), np.column_stack([weights, rng.random(n)])]))


def figures(study, draws):
    frontier, rival = study.evolve(), study.rival()
    alone = [study.hybrid(name).genes() for name in ("EASE", study.best_constituent())]
    ease, best = resampled(study, np.array(alone), draws).swapaxes(0, 1)
    frontiers = frontier, rival, random_search(study, frontier.evaluations)
    ours, theirs, guessed = tested = [resampled(study, each.genes, draws) for each in frontiers]
    top, rivals_top = ours[:, 0, 0], theirs[:, 0, 0]  # a frontier starts with its most accurate
    volumes = [np.array([study.hypervolume(points) for points in each]) for each in tested]
    users = study.evaluation["test"].split.users
    by_user = hl.objectives.accuracy(study._tables.lists("STREAM", "test"))
    stream = draws[:, users] @ by_user / draws[:, users].sum(axis=1)
    found = {
        "EASE's recall@10": ease[:, 0],
        "most accurate: recall over EASE %": 100 * (top / ease[:, 0] - 1),
        "most accurate: recall over the best constituent %": 100 * (top / best[:, 0] - 1),
        "most accurate: recall over the rival's %": 100 * (top / rivals_top - 1),
        "most accurate: recall over STREAM %": 100 * (top / stream - 1),
        "hypervolume over the rival's %": 100 * (volumes[0] / volumes[1] - 1),
        "hypervolume over random search's %": 100 * (volumes[0] / volumes[2] - 1),
        "most accurate: recall over random search's %": 100 * (top / guessed[:, 0, 0] - 1),
    }
    for name, each, points in ("balanced", frontier, ours), ("rival's balanced", rival, theirs):
        pick = points[:, balanced(each)]
        found[f"{name}: recall over EASE %"] = 100 * (pick[:, 0] / ease[:, 0] - 1)
        found[f"{name}: EPC over EASE"], found[f"{name}: EILD over EASE"] = (pick - ease)[:, 1:].T
    return pd.DataFrame(found)


def as_text(draws):
    low, high = np.percentile(draws[1:], [2.5, 97.5])
    if draws.name.endswith("%"):
        return f"{draws[0]:+.1f} ({low:+.0f} to {high:+.0f})"
    return f"{draws[0]:.3f} ± {(high - low) / 2:.3f}"


def picture(folder):
    """Both frontiers on the sample, on test, for the README."""
    for holdout in "random", "time":
        study = hl.Study(hl.load(), holdout=holdout, quiet=True)
        both = {"evolved hybrids": study.evolve(), "two-knob rival": study.rival()}
        figure = hl.figures.frontiers(both).update_layout(title=f"The sample, {holdout} split")
        with browser.chromium() as page:
            page.set_content(figure.update_layout(width=600, height=460).to_html())
            page.locator(".svg-container").screenshot(path=folder / f"rival-{holdout}.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("holdout", choices=["random", "time", "picture"])
    parser.add_argument("data", nargs="*", default=["sample", "ml-100k"])
    args, tables, rng = parser.parse_args(), {}, np.random.default_rng(0)
    if args.holdout == "picture":
        raise SystemExit(picture(Path(__file__).parents[1] / "docs" / "images"))
    for source in args.data:
        data = hl.load(source)
        draws = np.vstack([np.ones(len(data.users)), rng.poisson(1, (DRAWS, len(data.users)))])
        studies = (hl.Study(data, seed, holdout=args.holdout, quiet=True) for seed in SEEDS)
        tables[data.name] = sum(figures(study, draws) for study in studies) / len(SEEDS)
    tables["mean"] = sum(tables.values()) / len(tables)
    table = pd.DataFrame({name: each.apply(as_text) for name, each in tables.items()})
    show(f"The {args.holdout} split", table.rename_axis("figure"))
