"""Set Wordbench up in `.venv`, the first time only, and run it.

    python3 run.py                  opens the window
    python3 run.py test [OPTIONS]   runs the tests; the options go to pytest
    python3 run.py lint             runs ruff, mypy and the import contracts
    python3 run.py COMMAND ...      runs `wordbench COMMAND ...`

This file uses the standard library alone, and syntax that an old Python can read.
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
VERSION = (ROOT / ".python-version").read_text().strip()  # the newest that OpenCC has wheels for

# The libraries that Qt's wheels take from the system, and the Debian packages that hold them.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libwayland-client.so.0": "libwayland-client0",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    """Run a step of the set-up. Its output goes to stderr, so that it never mixes with results."""
    return subprocess.call([str(part) for part in command], cwd=ROOT, stdout=sys.stderr) == 0


def missing_packages() -> list[str]:
    missing = []
    for library, package in LIBRARIES.items():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(package)
    if not shutil.which("fc-list"):
        missing += ["fontconfig", "fonts-noto-cjk"]
    elif not subprocess.run(["fc-list", ":lang=zh-cn"], capture_output=True).stdout:
        missing.append("fonts-noto-cjk")
    return missing


def install_packages(packages: list[str]) -> bool:
    """Install with apt if that needs no password. Otherwise say how."""
    if not shutil.which("apt-get"):
        say("Install your system's packages for these, as Debian names them: " + " ".join(packages))
        return False
    sudo = [] if os.geteuid() == 0 else ["sudo", "-n"]
    allowed = not sudo or (
        shutil.which("sudo") and not subprocess.run([*sudo, "true"], capture_output=True).returncode
    )
    if allowed:
        say("Installing system packages: " + " ".join(packages))
        apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        succeeds(*apt, "update")
        if succeeds(*apt, "install", "-y", "--no-install-recommends", *packages):
            return True
    say("Wordbench needs some system packages. Install them with:\n")
    say(f"    sudo apt-get update && sudo apt-get install -y {' '.join(packages)}\n")
    return False


def stamp(step: str) -> Path:
    """A file that says a step is done, for this folder and these versions."""
    pinned = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    return VENV / f".done-{step}-{hashlib.sha256(os.fsencode(ROOT) + pinned).hexdigest()[:16]}"


def mark_done(step: str) -> None:
    for old in VENV.glob(f".done-{step}-*"):
        old.unlink()
    stamp(step).touch()


def is_new_enough(python: str | Path) -> bool:
    test = f"import sys; sys.exit(sys.version_info < ({VERSION.replace('.', ', ')}))"
    try:
        return not subprocess.run(
            [str(python), "-c", test], cwd=ROOT, capture_output=True
        ).returncode
    except OSError:
        return False


def make_environment() -> None:
    """With the tested version of Python if it is on the PATH, or else with this one."""
    python = next(filter(is_new_enough, [f"python{VERSION}", sys.executable]), None)
    if not python:
        sys.exit(f"Wordbench needs Python {VERSION}, and this is {sys.version.split()[0]}.")
    make = python, "-m", "venv", "--clear", VENV
    if not (succeeds(*make) or (install_packages([f"python{VERSION}-venv"]) and succeeds(*make))):
        sys.exit("The virtual environment could not be made.")


def set_up_python(extra: str) -> None:
    """Make the environment, with the tested versions of the app's packages and of one extra."""
    if PYTHON.exists() and stamp(extra).exists():
        return
    say("Setting Wordbench up in .venv. This happens once, and takes a few minutes.")
    if not (is_new_enough(PYTHON) and any(PYTHON.parent.glob("pip*"))):
        make_environment()
    if sys.platform == "linux" and not shutil.which("g++"):  # pocketsphinx and gensim are compiled
        install_packages(["build-essential"])
    if extra == "test" and not succeeds(PYTHON, "-m", "tools.install_gensim"):
        sys.exit("gensim could not be built. Mend the cause above, and run this again.")
    project = "." if extra == "app" else f".[{extra}]"
    if not succeeds(PYTHON, "-m", "pip", "install", "-c", "constraints.txt", "-e", project):
        sys.exit("pip could not install the packages. Mend the cause above, and run this again.")
    succeeds(PYTHON, "-m", "compileall", "-q", "app", "core")  # as pip does for a wheel
    mark_done(extra)
    mark_done("app")


def set_up_system() -> None:
    if sys.platform == "linux" and not stamp("system").exists():
        missing = missing_packages()
        if not missing or install_packages(missing):
            mark_done("system")


def call(*arguments: str, cwd: Path | None = None) -> int:
    process = subprocess.Popen([str(PYTHON), *arguments], cwd=cwd)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is the child's to handle
    signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    return process.wait()


def main(arguments: list[str]) -> int:
    command = arguments[0] if arguments else ""
    set_up_python(command if command in ("test", "lint") else "app")
    if command in ("", "test"):
        set_up_system()
    if command == "test":
        return call("-m", "pytest", *arguments[1:], cwd=ROOT)
    if command == "lint":
        checks = (
            ["-m", "ruff", "check", "."],
            ["-m", "ruff", "format", "--check", "."],
            ["-m", "mypy"],
            ["-c", "from importlinter.cli import lint_imports_command; lint_imports_command()"],
        )
        return int(any([call(*check, cwd=ROOT) for check in checks]))  # noqa: C419 (run them all)
    return call("-P", "-m", "app", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
