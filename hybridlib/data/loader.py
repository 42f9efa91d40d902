"""`load`: one way in for the sample, the named sets and a user's own tables."""

from hybridlib.data import layouts
from hybridlib.data.assemble import assemble
from hybridlib.data.dataset import Dataset
from hybridlib.data.named import NAMED_SETS, folder_of
from hybridlib.errors import InputError


def load(source: str | None = None) -> Dataset:
    """Load the sample or a named set."""
    if source in (None, "sample"):
        return assemble("sample", layouts.sample())
    if source not in NAMED_SETS:
        raise InputError(f"There is no data set {source!r}: use one of {', '.join(NAMED_SETS)}.")
    with folder_of(source) as folder:
        read = layouts.reader_for(folder)
        assert read
        return assemble(source, read(folder))
