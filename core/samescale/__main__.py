"""`python -m samescale` is the `samescale` command."""

import sys

from samescale.cli import main

if __name__ == "__main__":
    sys.exit(main())
