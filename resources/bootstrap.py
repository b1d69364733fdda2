"""Sets up whatever is missing, then runs Ridgelab. Needs only Python 3.11 or later.

python3 resources/bootstrap.py run [ridgelab's arguments]
python3 resources/bootstrap.py test [pytest's arguments]
python3 resources/bootstrap.py bench [names of benchmarks]
"""

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
COMMANDS = {
    "run": [str(ROOT / "main.py")],
    "test": ["-m", "pytest"],
    "bench": ["-m", "tests.benchmarks"],
}
XCB_PARTS = "cursor0 icccm4 image0 keysyms1 randr0 render0 render-util0 shape0 shm0 sync1 util1"
QT_PACKAGES = (
    "libglib2.0-0 libdbus-1-3 libegl1 libgl1 libfontconfig1 libfreetype6 libx11-6 libxkbcommon0 "
    "fonts-dejavu-core libx11-xcb1 libxkbcommon-x11-0 libxcb1 libxcb-xfixes0 libxcb-xkb1 "
) + " ".join(f"libxcb-{part}" for part in XCB_PARTS.split())


def missing_debian_packages(needs_qt: bool) -> list[str]:
    if not (shutil.which("dpkg-query") and shutil.which("apt-get")):
        return []
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"]
    lines = subprocess.run(query, capture_output=True, text=True).stdout.splitlines()
    # Newer releases add t64 to some names; apt still accepts the old ones.
    present = {
        line.split()[1].removesuffix("t64") for line in lines if line.startswith("installed")
    }
    wanted = QT_PACKAGES.split() if needs_qt else []
    if not importlib.util.find_spec("ensurepip"):
        wanted.append(f"python3.{sys.version_info.minor}-venv")
    return [package for package in wanted if package not in present]


def install_debian_packages(packages: list[str]) -> None:
    print("Ridgelab needs these system packages:", *packages, file=sys.stderr)
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo and not (sys.stdin.isatty() and input("Install them? [y/N] ").lower() in ("y", "yes")):
        print("Going on without them. To install: sudo apt-get install", *packages, file=sys.stderr)
        return
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.run([*apt, "update"], stdout=sys.stderr)
    install = [*apt, "install", "-y", "--no-install-recommends", *packages]
    subprocess.run(install, stdout=sys.stderr, check=True)


def install_project(extras: str) -> None:
    """Does nothing if this version of pyproject.toml is already installed here."""
    digest = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = VENV / f"installed-{digest[:16]}{extras}"
    if stamp.exists() and Path(PYTHON).exists():
        return
    print(f"Installing into {VENV}. The first time takes a few minutes.", file=sys.stderr)
    subprocess.run([sys.executable, "-m", "venv", str(VENV)], check=True)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr, check=True)
    stamp.touch()


def main(command: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is the one place to say so)
        sys.exit("Ridgelab needs Python 3.11 or later.")
    if command not in COMMANDS:
        sys.exit(__doc__)
    try:
        if missing := missing_debian_packages(needs_qt=(command, *arguments[:1]) != ("run", "fit")):
            install_debian_packages(missing)
        install_project("" if command == "run" else "[test]")
    except subprocess.CalledProcessError as error:
        sys.exit(f"Set-up failed at: {' '.join(error.cmd)}")
    folder = None if command == "run" else ROOT
    return subprocess.run([PYTHON, *COMMANDS[command], *arguments], cwd=folder).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
