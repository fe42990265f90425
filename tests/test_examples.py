import os
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
PRINTS = {
    "textbook.py": "P(D) = 2/63272047839",
    "fair_coin.py": "accept",
    "conversion_test.py": "P(B > A)",
    "prevalence_survey.py": "0.13% to 1.89%",
    "vaccine_trial.py": "type I error: 2.1%",
    "vaccine_efficacy.py": "90.35% to 97.63%",
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.name)
def test_scripts_run_from_any_directory(path, tmp_path):
    runner = ["-m", "pytest", "-c", os.devnull, "-p", "no:cacheprovider"] if path.name.startswith("test_") else []
    windows = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(
        [sys.executable, *runner, path], cwd=tmp_path, env=windows, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert PRINTS.get(path.name, "") in done.stdout and (done.stdout or any(tmp_path.iterdir()))


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.ipynb")), ids=lambda path: path.name)
def test_notebooks_execute(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)  # the kernel chooses the backend that shows pictures
    nbformat = pytest.importorskip("nbformat", reason="the notebook needs the dev extra")
    subprocess.run(
        [sys.executable, "-m", "jupyter", "execute", path, "--output", tmp_path / "done"], cwd=tmp_path, check=True
    )
    cells = nbformat.read(tmp_path / "done.ipynb", as_version=4).cells
    shown = {kind for cell in cells for output in cell.get("outputs", []) for kind in output.get("data", {})}
    assert {"image/png", "text/html"} <= shown
