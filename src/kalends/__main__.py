"""`python -m kalends` is the `kalends` command."""

from ._cli import main

if __name__ == "__main__":
    main()
