"""Finds titles as people type them."""

import heapq
import re
import unicodedata
from collections import defaultdict

import numpy as np

MOVED = re.compile(r"^(.*?), (the|an?|l[aeo']|l[aeo]s|il|el|der|die|das|une?)(?= \(|$)")
YEAR = r" \(\d{4}[-–\d]*\)$"


class TitleIndex:
    """Each title's words, and the rows by all that counts as a whole title."""

    def __init__(self, titles: list[str], popularity: np.ndarray) -> None:
        self.spaced = [" " + " ".join(_words(title)) for title in titles]
        self.popularity, self.whole = popularity, defaultdict[str, list[int]](list)
        for row, title in enumerate(titles):  # such as `Boot, Das (Boat, The) (1981)`
            year = title.removeprefix(full := re.sub(YEAR, "", title))
            names = {full, *re.split(r" \((?:a\.k\.a\. )?(.*?)\)", full if year else "")} - {""}
            for key in {key for name in names for end in {"", year} for key in _keys(name + end)}:
                self.whole[key].append(row)

    def match(self, text: str, n: int) -> tuple[list[int], list[int]]:
        """The rows whose whole title is `text`, and the best `n` rows.

        Whole titles come first, then those with words that start as typed, those that hold the
        letters anywhere, and those with a part that is nearly `text`. Ties go to the popular.
        """
        from rapidfuzz import fuzz, process

        spaced, popularity = self.spaced, self.popularity
        typed, whole = _words(text)[:20], self.whole.get(_keys(text)[0], [])
        rows = list(range(len(spaced))) if typed or not text.strip() else []
        for word in typed:
            rows = [row for row in rows if word in spaced[row]]
        scores = {row: 200.0 + all(f" {w}" in spaced[row] for w in typed) for row in rows}
        if len(scores) < n and len(query := " ".join(typed)) >= 4:
            # Padded, because a title shorter than the query would be sought in the query.
            padded = [title.ljust(len(query) + 1) for title in spaced]
            near = process.extract_iter(query, padded, scorer=fuzz.partial_ratio, score_cutoff=80)
            scores = {row: score for _, score, row in near} | scores
        scores |= dict.fromkeys(whole, 300)
        return whole, heapq.nlargest(n, scores, key=lambda row: (scores[row], popularity[row]))


def _words(text: str) -> list[str]:
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text).casefold())
    return re.findall(r"[^\W_]+", bare.replace("&", " and "))


def _keys(title: str) -> list[str]:
    """One spelling for `Godfather, The` and `the godfather`, and then that without the article."""
    title = MOVED.sub(r"\2 \1", title.strip().casefold())
    return ["".join(_words(each)) or each for each in (title, re.sub("^(the|an?) ", "", title))]
