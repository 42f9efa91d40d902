"""The constituents: the paper's eight, and those that came after it."""

from functools import partial

from hybridlib.recommenders.ease import damped_ease, ease
from hybridlib.recommenders.factors import pure_svd, wrmf
from hybridlib.recommenders.interface import Recommender, Scorer, Training, Unsuitable, Users
from hybridlib.recommenders.neighbours import genre_match, iaknn, uaknn, wiknn, wuknn
from hybridlib.recommenders.popularity import top_pop
from hybridlib.recommenders.temporal import next_items, recent, trending

__all__ = [
    "BUILT_IN",
    "CALIBRATOR",
    "TIME_AWARE",
    "Recommender",
    "Scorer",
    "Training",
    "Unsuitable",
    "Users",
]

CALIBRATOR = "GenreMatch"  # it joins by default where calibration is an objective
# These join by default where the split goes by time.
TIME_AWARE: dict[str, Recommender] = {"Recent": recent, "Next": next_items, "Trending": trending}
BUILT_IN: dict[str, Recommender] = {
    "PureSVD50": partial(pure_svd, factors=50),
    "PureSVD150": partial(pure_svd, factors=150),
    "TopPop": top_pop,
    "WRMF": wrmf,
    "WIKNN": wiknn,
    "WUKNN": wuknn,
    "UAKNN": uaknn,
    "IAKNN": iaknn,
    "EASE": ease,
    "DampedEASE": damped_ease,
    **TIME_AWARE,
    CALIBRATOR: genre_match,
}
