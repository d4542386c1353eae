import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_demo_runs_from_a_wheel_outside_the_checkout(tmp_path, endpoint):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "installed")
    bundled = tmp_path / "installed/intact_lab/_bundled"
    assert (bundled / "notebooks/01-quickstart.ipynb").is_file()
    assert (bundled / "policies/careful-shopper.intact").is_file()

    code = "from intact_lab.cli import main; from intact_lab.cli.demo import SHOP; print(SHOP); main()"
    shown = subprocess.run(
        [sys.executable, "-c", code, "demo"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path / "installed"), "COLUMNS": "200"},
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert shown.startswith(str(bundled))
    assert "https://shop.example/search?q=rye+bread" in shown
