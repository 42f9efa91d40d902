import pytest
from hypothesis import settings

import hybridlib as hl
from tests.invented import invented_data

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def small_data():
    return invented_data()


@pytest.fixture(scope="session")
def small_study(small_data):
    return hl.Study(small_data, quiet=True)


@pytest.fixture(scope="session")
def sampled_study(small_data):
    return hl.Study(small_data, negatives=150, quiet=True)


@pytest.fixture(scope="session")
def small_frontier(small_study):
    return small_study.evolve(10, population=40)


@pytest.fixture(scope="session")
def sample_study():
    return hl.Study(hl.load(), quiet=True)
