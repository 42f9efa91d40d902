"""RecTools checks our figures and lends a model. It needs NumPy 1, so it has its own Python."""

import inspect
import os
import subprocess

import pandas as pd
import pytest

import hybridlib as hl

PYTHON = os.environ.get("RECTOOLS_PYTHON")
SPLITS = "validation", "test"
pytestmark = pytest.mark.skipif(not PYTHON, reason="needs RECTOOLS_PYTHON, a Python with rectools")


def their_figures(lists, relevant):
    import pandas as pd
    from rectools.metrics import NDCG, Recall, calc_metrics

    metrics = {"recall@10": Recall(10), "ndcg@10": NDCG(10, divide_by_achievable=True)}
    return pd.DataFrame([calc_metrics(metrics, lists, relevant)])


def their_lists(ratings):
    from implicit.nearest_neighbours import BM25Recommender
    from rectools.dataset import Dataset
    from rectools.models import ImplicitItemKNNWrapperModel

    dataset = Dataset.construct(ratings.assign(weight=1.0, datetime="2000-01-01"))
    model = ImplicitItemKNNWrapperModel(BM25Recommender(K=100)).fit(dataset)
    return model.recommend(ratings["user_id"].unique(), dataset, k=20, filter_viewed=True)


@pytest.fixture
def in_rectools(tmp_path):
    """Calls one of the functions above in the other Python, once for each tuple of tables."""

    def call(function, *cases):
        lines = ["import pandas as pd", inspect.getsource(function)]
        for k, tables in enumerate(cases):
            for j, table in enumerate(tables):
                table = table.rename(columns={"user": "user_id", "item": "item_id"})
                table.to_csv(tmp_path / f"{k}-{j}.csv", index=False)
            arguments = ", ".join(f"pd.read_csv('{k}-{j}.csv')" for j in range(len(tables)))
            lines.append(f"{function.__name__}({arguments}).to_csv('{k}.csv', index=False)")
        subprocess.run([PYTHON, "-c", "\n".join(lines)], cwd=tmp_path, check=True)
        return [pd.read_csv(tmp_path / f"{k}.csv") for k in range(len(cases))]

    return call


def assert_same_figures(study, method, theirs, split):
    hybrids, name = ([], method) if isinstance(method, str) else ([method], method.name)
    ours = study.compare(*hybrids, split=split).loc[name, ["recall@10", "ndcg@10"]]
    assert ours.to_dict() == pytest.approx(theirs.iloc[0].to_dict(), abs=1e-6)
    assert ours["recall@10"] > 0.03


@pytest.mark.parametrize("holdout", ["random", "time"])
def test_rectools_gets_our_figures_from_our_lists(in_rectools, sample_study, holdout):
    study = hl.Study(
        sample_study.data, holdout=holdout, constituents=["WIKNN", "TopPop"], quiet=True
    )
    hybrid = study.hybrid({"WIKNN": 1, "TopPop": -0.2}, rerank=0.5)
    assert not study.lists(hybrid).equals(study.lists(study.hybrid(hybrid.weights)))
    cases = [(method, split) for method in ("WIKNN", hybrid) for split in SPLITS]
    tables = [(study.lists(method, split), study.relevant(split)) for method, split in cases]
    figures = in_rectools(their_figures, *tables)
    for (method, split), (lists, relevant), theirs in zip(cases, tables, figures, strict=True):
        assert_same_figures(study, method, theirs, split)
        assert set(lists["user"]) == set(relevant["user"])
        assert pd.concat([lists, relevant]).merge(study.training(split), on=["user", "item"]).empty


def test_a_rectools_model_keeps_its_own_figures_unless_it_saw_the_answers(
    in_rectools, sample_study
):
    data, settings = sample_study.data, {"min_raters": 0, "constituents": ["TopPop"], "quiet": True}
    study = hl.Study(data, **settings)
    *honest, leaky = in_rectools(
        their_lists, *([study.training(s)] for s in SPLITS), [data.ratings]
    )
    tables = dict(zip(SPLITS, honest, strict=True))
    figures = in_rectools(their_figures, *((tables[s], study.relevant(s)) for s in SPLITS))

    joined = hl.Study(data, recommenders={"BM25": tables}, **settings)
    for split, theirs in zip(SPLITS, figures, strict=True):
        assert_same_figures(joined, "BM25", theirs, split)
        print(split, theirs.to_dict("records"))
        with pytest.raises(hl.InputError, match=f"The {split} table .* trained on the held-out"):
            hl.Study(data, recommenders={"BM25": tables | {split: leaky}}, **settings)
