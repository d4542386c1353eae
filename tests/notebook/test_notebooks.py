"""Every bundled notebook runs top to bottom."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from intact_lab.bundled import NOTEBOOKS

BOOKS = sorted(NOTEBOOKS.glob("*.ipynb"))


@pytest.mark.parametrize("path", BOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_shows_something_that_needs_no_widget(path, endpoint, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=200, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    results = [output.data for output in outputs if output.output_type == "execute_result"]
    assert any("image/png" in data or 'class="intact' in data.get("text/html", "") for data in results)


def test_the_quickstart_links_to_every_other_notebook():
    links = re.findall(r"\]\(([\w-]+\.ipynb)\)", BOOKS[0].read_text(encoding="utf-8"))
    assert links == [path.name for path in BOOKS[1:]]
