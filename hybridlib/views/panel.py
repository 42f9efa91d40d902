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
from hybridlib.views.page import page_html

WIDGET = "application/vnd.jupyter.widget-view+json"


def explore(frontier: Frontier, user: Hashable = None) -> "Panel":
    """A panel to steer through the frontier. Its `hybrid` is the one selected at the moment."""
    if not isinstance(frontier, Frontier):
        raise InputError("explore needs a frontier: make one with study.evolve().")
    return Panel(frontier, user)


class Drawing(anywidget.AnyWidget):
    """All of the panel but its sliders. A trait is sent only when it changes."""

    _esm, _css = scene.JS, scene.CSS
    outline: traitlets.Dict = traitlets.Dict().tag(sync=True)
    plot: traitlets.Dict = traitlets.Dict().tag(sync=True)
    state: traitlets.Dict = traitlets.Dict().tag(sync=True)


class Panel(widgets.Box):
    """`sliders` has one for each objective, `hybrid` is what they select, and `user` gets it."""

    hybrid: Hybrid

    def __init__(self, frontier: Frontier, user: Hashable = None) -> None:
        super().__init__()
        self.frontier, self._data, self._picture = frontier, frontier.evaluation.data, ""
        counts = np.bincount(self._data.pairs[0])
        self._typical = cycle(np.argsort(abs(counts - np.median(counts)), kind="stable").tolist())
        self._high = self._data.stars >= relevance_threshold(self._data.feedback, self._data.stars)
        state = scene.opening(frontier)
        state |= {"who": "user", "row": None, "liked": [], "query": ""}
        self.sliders = {
            name: widgets.FloatSlider(value, max=1, step=0.01, readout=False)
            for name, value in zip(frontier.study.labels, state["priorities"], strict=True)
        }
        self.drawing = Drawing(outline=scene.outline(frontier)).add_class("hl-drawing")
        sliders = widgets.Box(list(self.sliders.values())).add_class("hl-sliders")
        self.children = [widgets.Box([sliders, self.drawing]).add_class("hl-grid")]
        for name in "hybridlib-panel", f"hl-{self.model_id}", "mathjax_ignore", "tex2jax_ignore":
            self.add_class(name)
        for slider in self.sliders.values():
            slider.observe(lambda _: self._act({"clicked": None}), "value")
        self.drawing.on_msg(lambda _widget, action, _buffers: self._receive(action))
        self._update(state | ({"another": True} if user is None else {"user": user}))

    @property
    def user(self) -> Hashable:
        return self._data.users.index[[self.drawing.state["row"]]].tolist()[0]

    @user.setter
    def user(self, user: Hashable) -> None:
        self._update({"user": user, "who": "user"})

    def save(self, path: str | PathLike, tastes: Mapping[str, Any] | None = None) -> None:
        """Write one HTML page with live sliders, which needs no Python and no network.

        It shows example tastes made from popular titles, and no real user. Or give your own:
        `tastes={"Cartoons": ["Toy Story", "Shrek"]}`.
        """
        text = page_html(self.frontier, "page.html", self.drawing.state, tastes)
        write_files({Path(path).expanduser(): text})

    def _receive(self, action: dict[str, Any]) -> None:
        """Every message gets an answer, so that the browser can tell when the kernel is gone."""
        if "picture" in action:
            self._picture = action["picture"]
            self._store(update=True)
        elif action:
            with self.drawing.hold_sync():  # a preset moves several sliders, and is drawn once
                for name, value in zip(self.sliders, action.get("priorities", ()), strict=False):
                    self.sliders[name].value = value
                self._act(action)
        self.drawing.send({"pictured": bool(self._picture)})

    def _act(self, action: dict[str, Any]) -> None:
        """Errors appear in the panel: Jupyter would hide them in a log."""
        try:
            self._update(action)
        except Exception as error:
            kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
            self.drawing.state = self.drawing.state | {"error": f"{kind}{error}"}

    def _update(self, action: dict[str, Any]) -> None:
        frontier, state = self.frontier, self.drawing.state | action | {"error": ""}
        if action.keys() & {"who", "query", "user", "another", "like", "unlike", "take"}:
            state |= self._person(state, action)
            state["shelf"] = (self._favourites if state["who"] == "user" else self._likes)(state)
        if "split" in action:
            self.drawing.plot = scene.plot(frontier, state["split"])
        state["priorities"] = [slider.value for slider in self.sliders.values()]
        name, lead = list(frontier.evaluation.objectives.items())[self.drawing.outline["lead"]]
        bound = f"{'max' if lead.minimise else 'min'}_{name}"
        limit = {bound: self.drawing.outline["limits"][state["limit"]]}
        best = frontier.select(*state["priorities"], rule=state["rule"], **limit)
        self.hybrid = best if state["clicked"] is None else frontier[state["clicked"]]
        visitor = tuple((row, 5.0) for row in sorted(state["liked"]))
        person, top = state["row"] if state["who"] == "user" else visitor, None
        if person != ():
            found = scene.top_tens(frontier, person, self.hybrid.genes()[None])
            top = [found["titles"][i] for i in found["lists"][0]]
        self.drawing.state = state | {"index": self.hybrid.index, "top": top, "person": str(person)}

    def _person(self, state: dict[str, Any], action: dict[str, Any]) -> dict[str, Any]:
        """The user, and the visitor's items, after an action."""
        row = self._data.user_ids.row(action["user"]) if "user" in action else state["row"]
        if "another" in action:
            row = next(other for other in self._typical if other != row)
        liked = state["liked"] + (self._matches(action["take"], 1) if "take" in action else [])
        liked += [action["like"]] if "like" in action else []
        liked = [item for item in dict.fromkeys(liked) if item != action.get("unlike")]
        return {"row": row, "user": str(self._data.users.index[row]), "liked": liked}

    def _matches(self, query: str, n: int) -> list[int]:
        return self._data.item_ids.rows(self._data.search(query, n)["item"]).tolist()

    def _likes(self, state: dict[str, Any]) -> dict[str, Any]:
        """The titles that match the query, or else the visitor's likes and the most popular."""
        query, liked = state["query"].strip(), state["liked"]
        rows = list(dict.fromkeys(([] if query else liked) + self._matches(query, 10 + len(liked))))
        titles = scene.titles(self._data, rows[: 10 if query else max(10, len(liked) + 3)])
        note = "none" if not rows else f"{len(liked)} chosen" if liked else "click to add"
        title = "Matches" if query else "Your likes"
        return {"title": title, "note": note, "titles": titles, "liked": liked}

    def _favourites(self, state: dict[str, Any]) -> dict[str, Any]:
        """The user's best ratings, among those that are high enough to count as relevant."""
        data, high = self._data, self._high[self._data.pairs[0] == state["row"]]
        best = data.history(data.users.index[state["row"]])["item"][: min(10, high.sum())]
        titles = scene.titles(data, data.item_ids.rows(best))
        note = f"liked {high.sum():,} of {len(high):,} rated"
        return {"title": "Favourites", "note": note, "titles": titles}

    def _ipython_display_(self, **_: Any) -> None:
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        display({WIDGET: view, "text/plain": repr(self)}, raw=True)
        self._store()

    def _store(self, update: bool = False) -> None:
        text = scene.render("stored.html", id=self.model_id, picture=self._picture)
        display({"text/html": text}, raw=True, display_id=self.model_id, update=update)

    def __repr__(self) -> str:
        return "The slider panel (run the notebook to use it)"
