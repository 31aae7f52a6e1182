"""`python -m ilp`."""

import sys

from ilp.cli import main

if __name__ == "__main__":
    sys.exit(main())
