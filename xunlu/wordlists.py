"""The word lists in a package's `data/`: words separated by white space, and `#` comments."""

from importlib.resources import files


def read_rows(package: str, name: str) -> list[list[str]]:
    """Return the words of each line of a list."""
    lines = files(package).joinpath("data", name).read_text(encoding="utf-8").splitlines()
    return [words for line in lines if (words := line.partition("#")[0].split())]


def read_words(package: str, name: str) -> frozenset[str]:
    """Return all the words of a list."""
    return frozenset(word for row in read_rows(package, name) for word in row)
