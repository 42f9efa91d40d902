import os

import pytest

from hybridlib.data import is_available

os.environ["TQDM_DISABLE"] = "1"  # a bar appears only on a slow machine, and nbval would compare it


def pytest_collection_modifyitems(items):
    if not (is_available("ml-1m") and is_available("lastfm-2k")):
        for item in items:
            if item.path.name.startswith("06_"):
                item.add_marker(pytest.mark.skip(reason="needs ml-1m and lastfm-2k on disk"))
