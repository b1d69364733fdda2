"""The installed `ridgelab` command. The wheel ships this file as the package's `__init__`.

`main`, `gui` and `engine` are common names, so they stay inside this package's folder, which is
searched first only when the command runs.
"""

import sys
from pathlib import Path


def run() -> int:
    sys.path.insert(0, str(Path(__file__).parent))
    from main import main

    return main()
