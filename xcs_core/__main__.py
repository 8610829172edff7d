"""`python -m xcs_core` is the `xcs-core` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
