"""The slider panel in a notebook. Python selects and recommends, and panel.js draws."""

from collections.abc import Hashable, Mapping
from itertools import cycle
from os import PathLike
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets
from IPython.display import display

from hybridlib.data.feedback import relevance_threshold
from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.output import write_files
from hybridlib.views import scene
from hybridlib.views.page import SOURCES, TEMPLATES, page_html
from hybridlib.views.points import axis_order

WIDGET = "application/vnd.jupyter.widget-view+json"


def explore(frontier: Frontier, user: Hashable = None) -> "Panel":
    """A panel to steer through the frontier. Its `hybrid` is the one selected at the moment."""
    if not isinstance(frontier, Frontier):
        raise InputError("explore needs a frontier: make one with study.evolve().")
    return Panel(frontier, user)


class Drawing(anywidget.AnyWidget):
    """All of the panel but its sliders. A trait is sent only when it changes."""

    _esm, _css = SOURCES["js"], SOURCES["css"]
    outline: traitlets.Dict = traitlets.Dict().tag(sync=True)
    plot: traitlets.Dict = traitlets.Dict().tag(sync=True)
    state: traitlets.Dict = traitlets.Dict().tag(sync=True)


class Panel(widgets.Box):
    """`sliders` has one for each objective, `hybrid` is what they select, and `user` gets it."""

    hybrid: Hybrid

    def __init__(self, frontier: Frontier, user: Hashable = None) -> None:
        super().__init__()
        self.frontier, self._data = frontier, frontier.evaluation.data
        counts = np.bincount(self._data.pairs[0])
        self._typical = cycle(np.argsort(abs(counts - np.median(counts)), kind="stable").tolist())
        self._row = next(self._typical) if user is None else self._data.user_ids.row(user)
        self._liked: list[int] = []  # the visitor's items, by row number
        self._options: dict[str, Any] = {"rule": "mean", "limit": None, "clicked": None}
        self._options |= {"split": "validation", "baselines": False, "who": "user", "query": ""}
        self._picture, self._setting = "", False
        self._high = self._data.stars >= relevance_threshold(self._data.feedback, self._data.stars)

        opening = zip(frontier.study.labels, scene.opening_priorities(frontier), strict=True)
        self.sliders = {
            name: widgets.FloatSlider(value, max=1, step=0.01, readout=False)
            for name, value in opening
        }
        self.drawing = Drawing(outline=scene.outline(frontier)).add_class("hl-drawing")
        sliders = widgets.Box(list(self.sliders.values())).add_class("hl-sliders")
        self.children = [widgets.Box([sliders, self.drawing]).add_class("hl-grid")]
        for name in "hybridlib-panel", f"hl-{self.model_id}", "mathjax_ignore", "tex2jax_ignore":
            self.add_class(name)
        for slider in self.sliders.values():
            slider.observe(lambda _: self._act({"clicked": None}), "value")
        self.drawing.on_msg(lambda _widget, action, _buffers: self._receive(action))
        self._update({"split": "validation", "who": "user"})

    @property
    def user(self) -> Hashable:
        return self._data.users.index[[self._row]].tolist()[0]

    @user.setter
    def user(self, user: Hashable) -> None:
        self._update({"user": user, "who": "user"})

    def save(self, path: str | PathLike, tastes: Mapping[str, Any] | None = None) -> None:
        """Write one HTML page with live sliders, which needs no Python and no network.

        It shows example tastes made from popular titles, and no real user. Or give your own:
        `tastes={"Cartoons": ["Toy Story", "Shrek"]}`.
        """
        priorities = [slider.value for slider in self.sliders.values()]
        state = {key: self._options[key] for key in ("rule", "limit", "clicked", "split")}
        text = page_html(self.frontier, "page.html", state | {"priorities": priorities}, tastes)
        write_files({Path(path).expanduser(): text})

    def _receive(self, action: dict[str, Any]) -> None:
        """Every message gets an answer, so that the browser can tell when the kernel is gone."""
        if "picture" in action:
            self._picture = action["picture"]
            self._store(update=True)
        elif action:
            self._act(action)
        self.drawing.send({"pictured": bool(self._picture)})

    def _act(self, action: dict[str, Any]) -> None:
        """Errors appear in the panel: Jupyter would hide them in a log."""
        if self._setting:  # a preset is moving the sliders, and draws once at the end
            return
        before = dict(self._options)
        try:
            self._update(action)
        except Exception as error:
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            self._options, self._setting = before, False
            self.drawing.state = self.drawing.state | {"error": f"{kind}{error}"}

    def _update(self, action: dict[str, Any]) -> None:
        frontier, options = self.frontier, self._options
        options |= {key: action[key] for key in options.keys() & action.keys()}
        if "priorities" in action:
            self._setting = True
            for slider, value in zip(self.sliders.values(), action["priorities"], strict=True):
                slider.value = value
            self._setting = False
        if action.keys() & {"who", "query", "user", "another", "like", "unlike", "take"}:
            self._change_person(action)
            self._shelf = self._favourites() if options["who"] == "user" else self._likes()
        if action.keys() & {"split", "baselines"}:
            self.drawing.plot = scene.plot(frontier, options["split"], options["baselines"])

        priorities = [slider.value for slider in self.sliders.values()]
        if options["clicked"] is None:
            lead = axis_order(frontier.study)[0]
            bound = "max" if frontier.evaluation.objectives[lead].minimise else "min"
            limit = {f"{bound}_{lead}": options["limit"]}
            self.hybrid = frontier.select(*priorities, rule=options["rule"], **limit)
        else:
            self.hybrid = frontier[options["clicked"]]
        person: Any = self._row
        if options["who"] != "user":
            person = tuple((row, 5.0) for row in sorted(self._liked))
        top = None
        if person != ():
            found = scene.top_tens(frontier, person, self.hybrid.genes()[None])
            top = [found["titles"][i] for i in found["lists"][0]]
        shown = {"index": self.hybrid.index, "priorities": priorities, "user": str(self.user)}
        self.drawing.state = options | shown | {"top": top, "of": str(person), "shelf": self._shelf}

    def _change_person(self, action: dict[str, Any]) -> None:
        if "user" in action:
            self._row = self._data.user_ids.row(action["user"])
        if "another" in action:
            self._row = next(row for row in self._typical if row != self._row)
        liked = self._matches(action["take"])[:1] if "take" in action else []
        liked += [action["like"]] if "like" in action else []
        self._liked = [r for r in dict.fromkeys(self._liked + liked) if r != action.get("unlike")]

    def _matches(self, query: str) -> list[int]:
        found = self._data.search(query, 10 + len(self._liked))
        return self._data.item_ids.rows(found["item"]).tolist()

    def _likes(self) -> dict[str, Any]:
        """The titles that match the query, or else the visitor's likes and the most popular."""
        query, liked = self._options["query"].strip(), self._liked
        rows = list(dict.fromkeys(([] if query else liked) + self._matches(query)))
        return {
            "title": "Matches" if query else "Your likes",
            "note": f"{len(liked)} chosen" if liked else "click to add",
            "titles": scene.titles(self._data, rows[: 10 if query else max(10, len(liked) + 3)]),
            "liked": list(liked),
            "empty": "No title matches.",
        }

    def _favourites(self) -> dict[str, Any]:
        """The user's best ratings, among those that are high enough to count as relevant."""
        data = self._data
        own = np.arange(*np.searchsorted(data.pairs[0], np.array([0, 1], np.int32) + self._row))
        high = own[self._high[own]]
        rows = data.pairs[1][high]
        rows = rows[np.lexsort((-data.popularity.to_numpy()[rows], -data.values[high]))]
        return {
            "title": "Favourites",
            "note": f"liked {len(high):,} of {len(own):,} rated",
            "titles": scene.titles(data, rows[:10]),
            "empty": "This user rated nothing highly.",
        }

    def _ipython_display_(self, **_: Any) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        display({WIDGET: view, "text/plain": repr(self)}, raw=True)
        self._store()

    def _store(self, update: bool = False) -> None:
        text = TEMPLATES.get_template("stored.html").render(id=self.model_id, picture=self._picture)
        display({"text/html": text}, raw=True, display_id=self.model_id, update=update)

    def __repr__(self) -> str:
        return "The slider panel (run the notebook to use it)"
