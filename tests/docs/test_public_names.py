"""Whatever is public in a release is kept for good, so no name comes or goes by accident."""

import inspect
import pkgutil
import re
from pathlib import Path

import pliant
from tools import surface

HERE = Path(__file__).parent


def test_the_public_names_are_those_on_record():
    remedy = "if that is meant: python -m tools.surface > tests/docs/public-names.txt"
    recorded = (HERE / "public-names.txt").read_text("utf-8").splitlines()
    assert list(surface.listing()) == recorded, remedy


def test_nothing_else_is_public():
    for package in (pliant, pliant.draw):
        names = {*vars(package), *(each.name for each in pkgutil.iter_modules(package.__path__))}
        assert {name for name in names if name[0] != "_"} <= {*package.__all__, "examples"}


def test_the_reference_has_each_name_and_each_has_a_docstring():
    pages = "".join(page.read_text("utf-8") for page in HERE.parents[1].glob("docs/reference/*.md"))
    assert sorted(re.findall(r"<!-- api (\S+) -->", pages)) == sorted(surface.exported())
    for name, thing in surface.exported().items():
        assert thing.__doc__, name
        for each in surface.members(thing) if inspect.isclass(thing) else ():
            if hasattr(member := inspect.getattr_static(thing, each, None), "__get__"):
                assert inspect.getdoc(getattr(thing, each)), (name, each, member)
