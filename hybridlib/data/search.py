"""Finds items by title, whatever the letter case, accents, punctuation and place of the article."""

import re
import unicodedata
from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import process
from rapidfuzz.distance import OSA

ARTICLE = "the|an?|l[aeo']|l[aeo]s|il|el|der|die|das|une?"
MOVED, LEADING = re.compile(f"(.*), ({ARTICLE})"), re.compile("(?:the|an?) (.*)")
DATED = re.compile(r"(.+?)((?: \(.*\))?) (\(\d{4}[-–\d]*\))")
DROPPED, BETWEEN = re.compile("[\u0300-\u036f'’]"), re.compile(r"[\W_]+")


def words(text: str) -> list[str]:
    bare = DROPPED.sub("", unicodedata.normalize("NFKD", text).casefold())
    return BETWEEN.sub(" ", bare.replace("&", " and ")).split()


def whole_names(title: str) -> set[str]:
    """All that counts as the whole of a title like `Boot, Das (Boat, The) (1981)`."""
    title = title.casefold()
    main, others, year = dated.groups() if (dated := DATED.fullmatch(title)) else (title, "", "")
    names = [main + others, main, *re.findall(r"\((?:a\.k\.a\. )?(.*?)\)", others)]
    for name in set(names):
        if moved := MOVED.fullmatch(name):
            names += [f"{moved[2]} {moved[1]}", moved[1]]
        elif leading := LEADING.fullmatch(name):
            names.append(leading[1])
    return {"".join(words(name)) or name for name in {n + y for n in names for y in ("", year)}}


class Titles:
    """An index of titles, quick enough to be searched at each key press."""

    def __init__(self, titles: list[str], popularity: np.ndarray) -> None:
        self.popularity, self.whole = popularity, defaultdict(list)
        for row, title in enumerate(titles):
            for name in whole_names(title):
                self.whole[name].append(row)
        split = [words(title) for title in titles]
        self.spaced = pa.array([" " + " ".join(each) for each in split])
        self.joined = pc.replace_substring(self.spaced, " ", "")
        self.words = dict.fromkeys(word for each in split for word in each)

    def match(self, text: str, n: int) -> tuple[list[int], list[int]]:
        """The rows whose whole title is `text`, and the best `n` rows.

        Whole titles come first, then those with words that start as typed, those that hold the
        letters anywhere, and those a typo away. Within each group the popular come first.
        """
        typed = words(text)[:20]
        key = "".join(words(text)) or text.strip()
        whole, group = self.whole.get(key, []), np.full(len(self.popularity), 5)
        if typed or not key:
            group[_hold(self.joined, typed)] = 2
            group[_hold(self.spaced, [f" {word}" for word in typed])] = 1
        group[whole] = 0
        if typed and np.count_nonzero(group < 5) < n:
            near = [row for name in _near(key, self.whole) for row in self.whole[name]]
            group[near] = group[near].clip(max=3)
            mended = [f" ({'|'.join([word, *_near(word, self.words)])})" for word in typed]
            group[_hold(self.spaced, mended) & (group == 5)] = 4
        rows = np.flatnonzero(group < 5)
        return whole, rows[np.lexsort((-self.popularity[rows], group[rows]))[:n]].tolist()


def _hold(texts: pa.Array, patterns: list[str]) -> np.ndarray:
    found = np.arange(len(texts))
    for pattern in patterns:
        left = texts if len(found) == len(texts) else texts.take(found)
        found = found[pc.match_substring_regex(left, pattern).to_numpy(zero_copy_only=False)]
    return np.bincount(found, minlength=len(texts)) > 0


def _near(word: str, choices: dict[str, Any]) -> list[str]:
    """The word if known, else those one typo away from four letters on, or two from eight on."""
    if word in choices or len(word) < 4 or word.isdigit():
        return [word] * (word in choices)
    typos = min(2, len(word) // 4)
    found = process.extract(word, choices.keys(), scorer=OSA.distance, score_cutoff=typos, limit=20)
    return [choice for choice, _, _ in found]
