"""The slider panel: from three priorities to one hybrid, and from there to real titles."""

from collections.abc import Callable, Hashable
from functools import cache
from itertools import cycle
from math import floor
from typing import Any

import ipywidgets as widgets
import numpy as np

from hybridlib.data.dataset import Dataset
from hybridlib.errors import InputError
from hybridlib.frontier import Frontier
from hybridlib.hybrid import Hybrid
from hybridlib.settings import PAPER_OBJECTIVES as OBJECTIVES
from hybridlib.views import cards, plot
from hybridlib.views.live import Live
from hybridlib.views.style import literal


def explore(frontier: Frontier, user: Hashable = None) -> "Panel":
    """A panel to steer through the frontier. Its `hybrid` is the one selected at the moment."""
    if not isinstance(frontier, Frontier):
        raise InputError("explore needs a frontier: make one with study.evolve().")
    return Panel(frontier, user)


def opening_priorities(frontier: Frontier) -> tuple[float, float, float]:
    """As much novelty and diversity as costs about 5% of the best constituent's recall at most."""
    for accuracy, other in (0.4, 0.3), (0.5, 0.25), (0.6, 0.2), (0.7, 0.15), (0.8, 0.1):
        index = frontier.select(accuracy, other, other).index
        if frontier.validation[index, 0] >= 0.95 * frontier.study.best_recall:
            break
    return accuracy, other, other


def typical_users(data: Dataset) -> list[Hashable]:
    """All users, those with the most ordinary number of ratings first."""
    counts = np.bincount(data.pairs[0])
    return data.users.index[np.argsort(abs(counts - np.median(counts)), kind="stable")].tolist()


class Panel(widgets.VBox):
    """Each control changes the state, and `_refresh` redraws from it. Only changes are sent."""

    hybrid: Hybrid

    def __init__(self, frontier: Frontier, user: Hashable = None) -> None:
        super().__init__()
        self.frontier, study = frontier, frontier.study
        self._others = cycle(typical_users(study.data))
        self.user = next(self._others) if user is None else user
        self._liked: list[int] = []  # the visitor's items, by row number
        self._clicked: int | None = None  # a hybrid that overrides the sliders
        self._listed: tuple[Any, Any, list] = None, None, []  # for whom, by which hybrid, what
        self._busy = False
        self._plot = cache(self._draw)
        self._rival = study.best_constituent()

        self._make_controls()
        parts = "shares", "plot", "weights", "caption", "scores", "error", "likes", "top"
        self.parts = {name: Live().add_class(f"hl-{name}-part") for name in parts}
        self._lay_out()
        self._connect()
        self._show_person()
        self._refresh()

    def _make_controls(self) -> None:
        frontier = self.frontier
        self.sliders = {
            name: widgets.FloatSlider(
                value, max=1, step=0.01, description=name.title(), readout=False
            )
            for name, value in zip(OBJECTIVES, opening_priorities(frontier), strict=True)
        }
        self.picks = {
            name: widgets.Button(description=name, tooltip=f"The paper's priorities for {name}")
            for name in frontier.named_priorities
        }
        self.split = widgets.ToggleButtons(
            options={"Validation": "validation", "Test": "test"},
            tooltips=["The figures that selection uses", "Held-out figures, never used to select"],
        )
        self.rule = widgets.ToggleButtons(
            options={"Weighted mean": "mean", "Chebyshev": "chebyshev"},
            tooltips=["The paper's rule", "Reaches hybrids that no weighted mean does"],
            description="Rule",
        )
        recalls = frontier.validation[:, 0]
        least = max(0, floor(100 * recalls.min()) - 1) / 100
        most = max(1, floor(1000 * recalls.max())) / 1000
        self.min_accuracy = widgets.FloatSlider(
            least,
            min=least,
            max=most,
            step=0.001,
            readout_format=".3f",
            description="Min. accuracy",
        )
        self.more = widgets.ToggleButton(description="Options", tooltip="Rule and minimum accuracy")
        self.who = widgets.ToggleButtons(options={"A user": "user", "You": "visitor"})
        self.user_box = widgets.Text(str(self.user), description="id", continuous_update=False)
        self.another = widgets.Button(description="Another user")
        self.search = widgets.Text(placeholder="Search for a title that you like")

    def _lay_out(self) -> None:
        parts = self.parts
        self._options = _box("options", self.rule, self.min_accuracy)
        key = "each dot is a hybrid: click one"
        left = _box(
            "side",
            _box("row", Live(html=cards.heading("Priorities")), *self.picks.values()),
            _box("priorities", _box("sliders", *self.sliders.values()), parts["shares"]),
            _box("row", Live(html=cards.heading("Frontier", key)), self.split),
            parts["plot"],
            parts["weights"],
        )
        right = _box(
            "side",
            _box("row", parts["caption"], self.more),
            self._options,
            parts["scores"],
            _box(
                "row",
                Live(html=cards.heading("Recommend to")),
                self.who,
                self.user_box,
                self.another,
                self.search,
            ).add_class("hl-person"),
            parts["error"],
            _box("lists", parts["likes"], parts["top"]),
        )
        self.children = left, right
        for name in "hybridlib-panel", "mathjax_ignore", "tex2jax_ignore":
            self.add_class(name)

    def _connect(self) -> None:
        for control in *self.sliders.values(), self.rule, self.min_accuracy:
            control.observe(self._handler(lambda _: self._click(None)), "value")
        for control in self.split, self.more:
            control.observe(self._handler(lambda _: None), "value")
        for control in self.who, self.search:
            control.observe(self._handler(lambda _: self._show_person()), "value")
        for button in self.picks.values():
            button.on_click(self._handler(lambda button: self._pick(button.description)))
        self.user_box.observe(self._handler(lambda change: self._set_user(change.new)), "value")
        self.another.on_click(self._handler(lambda _: self._set_user(next(self._others))))
        self.parts["plot"].on_click(self._handler(self._click))
        self.parts["likes"].on_click(self._handler(self._toggle_like))

    def _handler(self, change_state: Callable[[Any], None]) -> Callable[[Any], None]:
        """A callback that redraws once, and shows its errors: Jupyter would hide them in a log."""

        def handle(event: Any) -> None:
            if self._busy:  # another callback is setting this control
                return
            self._busy, message = True, ""
            try:
                change_state(event)
                self._refresh()
            except Exception as error:
                kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
                message = f'<div class="hl-error" role="alert">{literal(f"{kind}{error}")}</div>'
            finally:
                self._busy = False
            self.parts["error"].html = message

        return handle

    def _click(self, index: int | None) -> None:
        self._clicked = index

    def _pick(self, name: str) -> None:
        """The paper's picks use its rule, and no minimum."""
        self._clicked, self.rule.value, self.min_accuracy.value = (
            None,
            "mean",
            self.min_accuracy.min,
        )
        for slider, value in zip(
            self.sliders.values(), self.frontier.named_priorities[name], strict=True
        ):
            slider.value = value

    def _set_user(self, user: Hashable) -> None:
        data = self.frontier.study.data
        try:
            row = data.user_ids.row(user if user in data.user_ids else str(user).strip())
            self.user = data.users.index[row]
        finally:  # the box always names the user whose lists are shown
            self.user_box.value = str(self.user)
        self._show_person()

    def _toggle_like(self, row: int) -> None:
        if row in self._liked:
            self._liked.remove(row)
        else:
            self._liked.append(row)
        self.search.value = ""
        self._show_person()

    def _show_person(self) -> None:
        visiting, data = self.who.value == "visitor", self.frontier.study.data
        for control in self.user_box, self.another, self.search:
            _reveal(control, visiting == (control is self.search))
        if visiting:
            self.parts["likes"].html = cards.shelf(data, self._liked, self.search.value)
        else:
            self.parts["likes"].html = cards.favourites(data.history(self.user))

    def _refresh(self) -> None:
        frontier, parts, split = self.frontier, self.parts, self.split.value
        least = self.min_accuracy.value if self.min_accuracy.value > self.min_accuracy.min else 0
        if self._clicked is None:
            priorities = (slider.value for slider in self.sliders.values())
            self.hybrid = frontier.select(*priorities, rule=self.rule.value, min_accuracy=least)
        else:
            self.hybrid = frontier[self._clicked]
        index, drawn = self.hybrid.index or 0, self._plot(split)

        parts["plot"].html = drawn.svg
        parts["plot"].variables = drawn.marker(index, least if split == "validation" else 0)
        parts["shares"].html = cards.shares(self.hybrid.priorities)
        parts["caption"].html = cards.heading(f"Hybrid {index}", self._reason(least))
        ours, theirs = drawn.hybrids[index], drawn.rivals[self._rival]
        parts["scores"].html = cards.scores(frontier.study.labels, ours, theirs, self._rival)
        parts["weights"].html = cards.weights(
            self.hybrid, frontier.search.signed, frontier.search.rerank
        )
        _reveal(self._options, self.more.value)
        self._recommend()

    def _draw(self, split: str) -> plot.Plot:
        wait = f"every hybrid on the {split} split, once"
        self.parts["caption"].html = cards.heading("Measuring…", wait)
        return plot.draw(self.frontier, split)

    def _reason(self, least: float) -> str:
        """Why this hybrid is selected. It names the options in force, which may be folded away."""
        if self._clicked is not None:
            reason = "clicked; move a slider to steer again"
        else:
            reason = f"best of {len(self.frontier):,}"
            reason += " by Chebyshev" if self.rule.value == "chebyshev" else " for these priorities"
            reason += f", accuracy ≥ {least:.3f}" if least else ""
        return reason + " (test figures)" * (self.split.value == "test")

    def _recommend(self) -> None:
        ids = self.frontier.study.data.items.index
        visiting = self.who.value == "visitor"
        person = {"liked": ids[self._liked].tolist()} if visiting else {"user": self.user}
        last_person, last_index, before = self._listed
        if (person, self.hybrid.index) == (last_person, last_index):
            return  # the marks stay until the list is another
        items, html = [], cards.invitation()
        if self._liked or not visiting:
            table = self.hybrid.recommend(**person)
            items = table["item"].tolist()
            html = cards.top_ten(table, before if person == last_person else items)
        self.parts["top"].html, self._listed = html, (person, self.hybrid.index, items)

    def __repr__(self) -> str:
        return "The slider panel (run the notebook to use it)"


def _box(kind: str, *children: widgets.Widget) -> widgets.Box:
    return widgets.Box(children).add_class(f"hl-{kind}")


def _reveal(widget: widgets.DOMWidget, shown: bool) -> None:
    widget.layout.display = None if shown else "none"
