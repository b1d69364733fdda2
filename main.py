"""Starts Ridgelab from a checkout in which it is installed. See the README."""

import sys

from ridgelab.command import main

if __name__ == "__main__":
    sys.exit(main())
