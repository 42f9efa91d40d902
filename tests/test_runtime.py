"""Compiled code and its cache, memory limits and progress bars."""

import inspect
import os
import subprocess
import sys

import pytest

import hybridlib as hl
from hybridlib import runtime
from tests import oracle


def python(script, **environment):
    return subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | environment, text=True
    )


def test_the_discount_is_never_compiled_in(small_study, monkeypatch):
    hybrid = small_study.hybrid("EASE")
    before = hybrid.objectives()
    with monkeypatch.context() as patch:
        patch.setattr(hl.metrics, "DISCOUNT", 1.0)
        flat = hybrid.objectives()
    lists = oracle.by_user(small_study.lists(hybrid, "validation")).values()
    plain = [
        small_study.distances(items).sum() - small_study.distances(items).trace() for items in lists
    ]
    assert flat["diversity"] == pytest.approx(sum(plain) / len(plain) / 380)
    assert flat["novelty"] > before["novelty"]
    assert hybrid.objectives().equals(before)


def test_compiled_code_takes_nothing_from_another_file():
    """Numba's cache would keep the old value of such a name after an upgrade."""
    from hybridlib.blending import _kernel
    from hybridlib.recommenders import neighbours, temporal

    for module in _kernel, neighbours, temporal:
        lines = [
            line
            for line in inspect.getsource(module).splitlines()
            if line.startswith("from hybridlib")
        ]
        imported = {name.strip() for line in lines for name in line.split(" import ")[1].split(",")}
        functions = [each.py_func for each in vars(module).values() if hasattr(each, "py_func")]
        assert functions
        assert not imported & {name for each in functions for name in each.__code__.co_names}


def test_code_compiles_with_no_writable_cache(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CompileResultCacheImpl._locator_classes", [])
    assert runtime.compiled(lambda x: x + 1)(1) == 2


def test_submodules_are_there_straight_after_the_import():
    script = (
        "import hybridlib; print(hybridlib.data.NAMED_SETS[0], hybridlib.search.spea2.__name__)"
    )
    assert python(script).split() == ["ml-100k", "hybridlib.search.spea2"]


@pytest.mark.parametrize("file", ["memory.max", "memory/memory.limit_in_bytes"])
def test_a_containers_limit_counts(small_data, tmp_path, monkeypatch, file):
    monkeypatch.setattr(runtime, "CGROUP", tmp_path)
    (tmp_path / "memory").mkdir()
    (tmp_path / "memory.max").write_text("max\n")
    assert runtime.free_memory() > 10**8
    (tmp_path / file).write_text("1000000\n")
    with pytest.raises(hl.InputError, match=r"0\.0 GB free"):
        hl.Study(small_data)


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's limits")
@pytest.mark.parametrize(("limit", "used"), [("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data")])
def test_the_processes_own_limit_counts(limit, used):
    script = (
        "import resource, psutil; from hybridlib.runtime import free_memory; "
        f"used = psutil.Process().memory_info().{used}; "
        f"resource.setrlimit(resource.{limit}, (used + 10**8, -1)); "
        "print(free_memory())"
    )
    assert 9 * 10**7 < int(python(script)) <= 10**8


def test_a_notebooks_bar_is_plain_text_that_ends_empty(monkeypatch):
    shown = []
    handle = type("Handle", (), {"update": lambda self, line, raw: shown.append(line)})()
    monkeypatch.delenv("TQDM_DISABLE", raising=False)
    monkeypatch.setattr("IPython.get_ipython", lambda: type("Shell", (), {"kernel": None}))
    monkeypatch.setattr("IPython.display.display", lambda line, **_: shown.append(line) or handle)
    with runtime.progress("Evolving", 4) as bar:
        bar.delay = bar.mininterval = 0
        bar.update(2)
    assert "Evolving:  50%" in shown[0]["text/plain"]
    assert shown[-1] == {}


def test_gigabytes_are_counted_without_overflow(monkeypatch):
    monkeypatch.setattr(runtime, "free_memory", lambda: 0)
    with pytest.raises(hl.InputError, match=r"about ([5-9]|\d\d)\.\d GB"):
        hl.Study(hl.load(), negatives="all", probe=0.5)
