"""Starts Ridgelab from a checkout in which it is installed. See the README."""

import sys

from ridgelab import run

if __name__ == "__main__":
    sys.exit(run())
