"""Real JupyterLab on loopback, in the Chromium on PATH, for tests, benchmarks and screenshots."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil
import websocket
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
NO_BROWSER = "needs Chromium on PATH"
PANEL = ".hybridlib-panel"
OFFLINE = {  # Firefox would otherwise call its makers
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "notebook-extension/tracker": {"windowingMode": "none"},  # draw cells that are off screen too
}


@contextmanager
def chromium(width=1280, height=800, scale=1):
    """A blank Playwright page."""
    if CHROMIUM is None:
        raise RuntimeError(f"This {NO_BROWSER}.")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        try:
            page = browser.new_page(
                viewport={"width": width, "height": height}, device_scale_factor=scale
            )
            page.set_default_timeout(60_000)
            yield page
        finally:
            browser.close()


@contextmanager
def firefox(file):
    """A file in Firefox. Yields `evaluate(script)`, and a function for other BiDi commands."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        prefs = (f"user_pref({json.dumps(list(pref))[1:-1]});\n" for pref in OFFLINE.items())
        Path(profile, "user.js").write_text("".join(prefs))
        options = "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"
        process = subprocess.Popen(
            [FIREFOX, *options], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        try:
            address = next(m[0] for line in process.stdout if (m := re.search(r"ws://\S+", line)))
            socket = websocket.create_connection(f"{address}/session", 60, suppress_origin=True)

            def send(method, **parameters):
                socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
                if "result" not in (answer := json.loads(socket.recv())):
                    raise RuntimeError(answer)
                return answer["result"]

            def evaluate(script):
                options = {"target": {"context": tab}, "awaitPromise": False}
                answer = send("script.evaluate", expression=f"JSON.stringify({script})", **options)
                return json.loads(answer["result"]["value"])

            send("session.new", capabilities={})
            tab = send("browsingContext.create", type="tab")["context"]
            send("browsingContext.navigate", context=tab, url=file.as_uri(), wait="complete")
            yield evaluate, lambda method, **parameters: send(method, context=tab, **parameters)
        finally:
            _stop(process)


@contextmanager
def open_notebook(path, **window):
    """A page that shows this notebook with its kernel ready. `window` goes to `chromium`."""
    path = Path(path).resolve()
    with _server(path.parent) as (address, token), chromium(**window) as page:
        page.goto(f"{address}lab/tree/{path.name}?token={token}")
        page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget?.sessionContext
                ?.session?.kernel?.status === "idle" """
        )
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        yield page


def write_notebook(path, *sources):
    """Write a notebook with these code cells."""
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    cells = [nbformat.v4.new_code_cell(source) for source in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), path)
    return path


def command(page, name, **arguments):
    """Run one of JupyterLab's commands, and wait for it to end."""
    script = "async ([name, args]) => { await window.jupyterapp.commands.execute(name, args); }"
    page.evaluate(script, [name, arguments])


def run_all(page):
    """Run every cell, and raise the first error among them."""
    command(page, "notebook:run-all-cells")
    errors = page.evaluate(
        """() => window.jupyterapp.shell.currentWidget.model.toJSON().cells
            .flatMap(cell => cell.outputs ?? []).filter(out => out.output_type === "error")"""
    )
    if errors:
        raise RuntimeError(f"A cell raised {errors[0]['ename']}: {errors[0]['evalue']}")


def set_theme(page, name):
    """Switch to the "Light" theme or the "Dark" one."""
    command(page, "apputils:change-theme", theme=f"JupyterLab {name}")
    page.locator(f'body[data-jp-theme-name="JupyterLab {name}"]').wait_for(state="attached")
    page.locator("#jupyterlab-splash").wait_for(state="detached")


def panel(page, number=0):
    """One of the notebook's slider panels, drawn in full and scrolled into view."""
    found = page.locator(PANEL).nth(number)
    found.locator(".hl-marker").wait_for(state="attached")
    found.locator(".noUi-handle[aria-label]").first.wait_for()
    found.evaluate("element => element.scrollIntoView({block: 'center'})")
    return found


def slider(panel, label):
    handle = panel.page.get_by_role("slider", name=label, exact=True)
    return panel.locator(".widget-slider", has=handle)


def drag(panel, label, to, steps=10):
    """Drag the slider with this label to a share of its length."""
    row, mouse = slider(panel, label), panel.page.mouse
    row.locator(".noUi-handle").hover()
    track = row.locator(".noUi-base").bounding_box()
    mouse.down()
    mouse.move(track["x"] + to * track["width"], track["y"] + track["height"] / 2, steps=steps)
    mouse.up()


def overlaps(panel):
    """The panel's controls and headings that cover one another, or stick out of it."""
    return panel.evaluate(
        """panel => {
            const parts = "button, input, select, summary, .noUi-base, h6, .hl-priority > *";
            const boxes = [...panel.querySelectorAll(parts)]
                .filter(part => part.checkVisibility({checkVisibilityCSS: 1, checkOpacity: 1}))
                .flatMap(part => [...part.getClientRects()].map(box => [part.outerHTML, box]));
            const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
                && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
            return boxes.filter(([, a]) => a.right > panel.getBoundingClientRect().right
                || boxes.some(([, b]) => a !== b && meet(a, b))).map(([name]) => name);
        }"""
    )


def sliders_to_titles(panel):
    """The pixels from the top of the sliders to the bottom of the top ten."""
    sliders, top = (panel.locator(p).first.bounding_box() for p in (".hl-priority", ".hl-top"))
    return top["y"] + top["height"] - sliders["y"]


@contextmanager
def _server(folder):
    """JupyterLab on a free port, with settings of its own and this Python as its kernel."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        home, token = Path(temporary), secrets.token_hex(16)
        for plugin, values in SETTINGS.items():
            file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values))
        places = {
            "JUPYTER_CONFIG_DIR": "config",
            "JUPYTER_DATA_DIR": "data",
            "JUPYTER_RUNTIME_DIR": "runtime",
            "JUPYTERLAB_SETTINGS_DIR": "settings",
            "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
            "IPYTHONDIR": "ipython",
        }
        environment = os.environ | {name: str(home / place) for name, place in places.items()}
        options = [
            *("--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"),
            *("--expose-app-in-browser", "--LabApp.extension_manager=readonly"),
            f"--ServerApp.root_dir={folder}",
        ]
        with (home / "log").open("w") as log:
            server = subprocess.Popen(
                [sys.executable, "-m", "jupyterlab", *options],
                env=environment | {"JUPYTER_TOKEN": token},
                stdout=log,
                stderr=log,
            )
        try:
            yield _address(server, home), token
        finally:
            _stop(server)


def _address(server, home):
    deadline = time.monotonic() + 90
    while server.poll() is None and time.monotonic() < deadline:
        time.sleep(0.1)
        for file in home.glob("runtime/jpserver-*.json"):
            if (text := file.read_text().strip()).endswith("}"):
                return json.loads(text)["url"]
    raise RuntimeError(f"JupyterLab did not start:\n{(home / 'log').read_text()}")


def _stop(server):
    """End a process and all that it started."""
    if server.poll() is None:
        for process in psutil.Process(server.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        server.kill()
    server.wait()
