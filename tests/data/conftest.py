import pandas as pd
import pytest


@pytest.fixture(scope="module")
def save(tmp_path_factory):
    """Writes text, bytes or a DataFrame into a fresh folder, with other files beside it."""

    def save(content, name="r.csv", beside=None):
        folder = tmp_path_factory.mktemp("own")
        for file, each in {name: content, **(beside or {})}.items():
            each = each.to_csv(index=False) if isinstance(each, pd.DataFrame) else each
            (folder / file).write_bytes(each.encode() if isinstance(each, str) else each)
        return folder / name

    return save
