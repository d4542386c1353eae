"""A real JupyterLab on loopback, open in Chromium on one empty notebook. Benchmarks use it too."""

import json
import os
import re
import secrets
import subprocess
import sys
import threading
from contextlib import contextmanager
from pathlib import Path

import nbformat
from playwright.sync_api import expect, sync_playwright

from intact_lab.browser.executable import find_chromium

ROOT = Path(__file__).parents[2]
PATIENCE = 60_000
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


class Lab:
    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(error.message))

    def run(self, code):
        """Run `code` in the only cell, and give its output."""
        self.page.evaluate((Path(__file__).parent / "run_cell.js").read_text(), code)
        return self.page.locator(".jp-Cell-outputArea")

    def show(self, code):
        """Run `code`, and give the widget that it shows."""
        output = self.run(code)
        expect(output.locator(".intact.panel, [data-mime-type$=stderr]").first).to_be_visible()
        assert output.locator(".intact.panel").count(), output.inner_text()
        return output.locator(".intact.panel")

    def value(self, expression):
        """What the kernel prints for `expression`. The cell and its widget stay as they are."""
        return self.page.evaluate((Path(__file__).parent / "ask_kernel.js").read_text(), expression)

    def command(self, name, **arguments):
        self.page.evaluate("call => jupyterapp.commands.execute(...call).then(() => {})", [name, arguments])


@contextmanager
def jupyterlab(folder, *, size=(1366, 900), scale=1):
    expect.set_options(timeout=PATIENCE)
    with _server(folder) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, device_scale_factor=scale)
        page.set_default_timeout(PATIENCE)
        page.goto(url)
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        yield Lab(page, folder)
        browser.close()


@contextmanager
def _server(folder):
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell()], metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / "work.ipynb")
    home, token = folder / ".jupyter", secrets.token_hex()
    for plugin, settings in SETTINGS.items():
        file = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))
    folders = {f"JUPYTER_{name.upper()}_DIR": str(home / name) for name in ("config", "data", "runtime")}
    environment = os.environ | folders | {"IPYTHONDIR": str(home), "PYTHONPATH": str(ROOT)}
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    options += ["--LabApp.extension_manager=readonly", "--LanguageServerManager.autodetect=False"]
    log = home / "server.log"
    command = [sys.executable, "-m", "jupyterlab", *options, f"--IdentityProvider.token={token}"]
    with subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://127\S+/lab", line) for line in server.stderr)))
            threading.Thread(target=lambda: log.write_text(server.stderr.read()), daemon=True).start()
            yield f"{address[0]}/tree/work.ipynb?token={token}"
        finally:
            server.terminate()
            server.wait()
