"""Finds items by title, whatever the letter case, accents, punctuation and place of the article."""

import heapq
import re
import unicodedata
from collections import defaultdict

MOVED = re.compile(r"^(.*?), (the|an?|l[aeo']|l[aeo]s|il|el|der|die|das|une?)(?= \(|$)")
YEAR = r" \(\d{4}[-–\d]*\)$"


def words(text: str) -> list[str]:
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text).casefold())
    return re.findall(r"[^\W_]+", bare.replace("&", " and "))


def key(title: str) -> str:
    """The same for `Godfather, The`, `the godfather` and `Godfather`."""
    title = re.sub("^(the|an?) ", "", MOVED.sub(r"\2 \1", title.strip().casefold()))
    return "".join(words(title)) or title


class Titles:
    """An index of titles, quick enough to be searched at each key press."""

    def __init__(self, titles: list[str], popularity: list[float]) -> None:
        self.popularity, self.whole = popularity, defaultdict(list)
        self.spaced = [" " + " ".join(words(title)) for title in titles]
        for row, title in enumerate(titles):  # such as `Boot, Das (Boat, The) (1981)`
            year = title.removeprefix(full := re.sub(YEAR, "", title))
            names = re.split(r" \((?:a\.k\.a\. )?(.*?)\)", full) if year else []
            for name in {key(name + end) for name in {full, *names} - {""} for end in {"", year}}:
                self.whole[name].append(row)

    def match(self, text: str, n: int) -> tuple[list[int], list[int]]:
        """The rows whose whole title is `text`, and the best `n` rows.

        Whole titles come first, then those with words that start as typed, those that hold the
        letters anywhere, and those with a part that is nearly `text`. Ties go to the popular.
        """
        from rapidfuzz import fuzz, process

        typed = words(text)[:20]
        whole = self.whole.get(key(text), [])
        rows = list(range(len(self.spaced))) if typed or not text.strip() else []
        for word in typed:
            rows = [row for row in rows if word in self.spaced[row]]
        scores = {row: 200 + all(f" {w}" in self.spaced[row] for w in typed) for row in rows}
        if len(scores) < n and len(query := " ".join(typed)) >= 4:
            # Padded, because a title shorter than the query would be sought in the query.
            padded = [title.ljust(len(query) + 1) for title in self.spaced]
            near = process.extract_iter(query, padded, scorer=fuzz.partial_ratio, score_cutoff=80)
            scores = {row: score for _, score, row in near} | scores
        scores |= dict.fromkeys(whole, 300)
        return whole, heapq.nlargest(n, scores, key=lambda row: (scores[row], self.popularity[row]))
