"""`python -m redproof`."""

import sys

from redproof.cli import main

if __name__ == "__main__":
    sys.exit(main())
