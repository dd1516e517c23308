"""`python -m pliant`."""

from pliant._cli import main

if __name__ == "__main__":
    main()
