"""A widget for HTML that is drawn in Python, and that reports clicks back."""

from collections.abc import Callable
from importlib.resources import files

import anywidget
import traitlets


class Live(anywidget.AnyWidget):
    """Clicking an element with `data-value="7"` calls the `on_click` functions with 7."""

    _esm = files("hybridlib.views").joinpath("live.js").read_text("utf-8")
    _css = files("hybridlib.views").joinpath("panel.css").read_text("utf-8")
    html = traitlets.Unicode().tag(sync=True)
    # CSS variables for the HTML's last element, to move it without sending or restyling the rest.
    variables: traitlets.Dict = traitlets.Dict().tag(sync=True)

    def on_click(self, callback: Callable[[int], None]) -> None:
        self.on_msg(lambda _widget, content, _buffers: callback(content["value"]))
