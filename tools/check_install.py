"""Install Wordbench outside the checkout, and run it there.

python -m tools.check_install          the wheel, on this environment's libraries; part of CI
python -m tools.check_install PYTHON   every command, in the environment of that interpreter
"""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from benchmarks.commands import command_lines

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = "app", "core", "resources"
_SAMPLES = ("sample:english", "party=Whig", False), ("sample:chinese", "kind=好评", True)
_OPEN_WINDOW = """
import os, sys
from PySide6.QtWidgets import QApplication
import app.main, core, resources
assert not any(one.__file__.startswith(sys.argv[1]) for one in (app, core, resources))
del sys.argv[1:]
def look(application):
    application.processEvents()
    (window,) = (one for one in application.topLevelWidgets() if one.isVisible())
    os._exit(window.tabs.tabText(0) != "语料" or window.windowIcon().pixmap(16).isNull())
QApplication.exec = look
app.main.main()
"""


def install_wheel(work: Path) -> Path:
    """It is built from a copy, so that nothing is left in the checkout. Returns the folder."""
    source, unwanted = work / "source", shutil.ignore_patterns("__pycache__")
    for name in PACKAGES:
        shutil.copytree(ROOT / name, source / name, ignore=unwanted)
    wanted = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    pip = sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"
    subprocess.run([*pip, "wheel", "--no-deps", "-w", work, source], check=True)
    (wheel,) = work.glob("*.whl")
    if missing := wanted - set(zipfile.ZipFile(wheel).namelist()):
        sys.exit(f"The wheel lacks {sorted(missing)}")
    subprocess.run([*pip, "install", "--no-deps", "--target", work / "site", wheel], check=True)
    return work / "site"


def main(work: Path, python: str | None = None) -> None:
    own = {"WORDBENCH_DATA": str(work), "WORDBENCH_CACHE": str(work), "LANGUAGE": "zh_CN"}
    environment = {"QT_QPA_PLATFORM": "offscreen", **os.environ, **own, "LC_ALL": "C.UTF-8"}

    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True, cwd=work, env=environment, stdout=subprocess.DEVNULL)

    if python:
        scripts = Path(python).parent
    else:
        environment["PYTHONPATH"] = str(site := install_wheel(work))
        scripts = site / "bin"
    run(python or sys.executable, "-c", _OPEN_WINDOW, str(ROOT))
    for sample in _SAMPLES:
        lines = command_lines(*sample, work, 0.1)
        lines = [line for line in lines if python or line[0] in ("corpus", "distance")]
        for line in lines:
            run(scripts / "wordbench", *line)
        print(f"{len(lines)} commands ran on {sample[0]}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *sys.argv[1:])
