"""A drawing's structure: its shapes and their names, and any one of them as a drawing by itself."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element

from pliant._assets import svg_fonts
from pliant._assets.sources import describe, digest_of
from pliant._assets.svg import DEEPEST, LABEL, MOST_ELEMENTS, SERIAL, read_tree
from pliant._assets.svg_outlines import BASIC_SHAPES, Key, read_outlines
from pliant._assets.svg_safety import safe_copy
from pliant._base import check
from pliant._errors import BadValueError

Chain: TypeAlias = tuple[Element, ...]
"""From the root down to an element. What a clone shows counts as the clone's child."""

MOST_REPEATS = 1_000_000
"""Elements, with those of a pattern, a mask, a clip or a marker counted at each use of it."""
_CONTAINERS = ("svg", "g", "a", "switch")
_LEAVES = (*BASIC_SHAPES, "text", "image", "use", "flowRoot", "foreignObject")
_CONDITIONS = ("systemLanguage", "requiredFeatures", "requiredExtensions")
_OUTSIDE_URL = re.compile(r"""\b(fill|stroke|filter|mask|clip-path)\s*:\s*url\(\s*["']?[^#"'\s]""")
_URL = re.compile(r"""url\(\s*["']?#([^)"']+)""")


def names_of(*elements: Element) -> list[str]:
    """Each one's Inkscape label, and then its id."""
    return [name for each in elements for name in map(each.get, (LABEL, "id")) if name]


def key_of(chain: Chain) -> Key:
    return tuple(each.attrib[SERIAL] for each in chain if each.tag == "use" or each is chain[-1])


def open_drawing(path: Any, name: str = "path") -> "Drawing":
    return _open(path, name, digest_of(name, path))


@lru_cache(8)
def _open(path: Any, name: str, digest: bytes) -> "Drawing":
    """Cached, since a level reads its drawing once for each group, and again on each retry."""
    return Drawing(describe(name, path), read_tree(name, path))


class Drawing:
    def __init__(self, subject: str, tree: Element) -> None:
        self.subject = subject
        self.root, self._losses = safe_copy(tree)
        elements = list(self.root.iter())
        self._places = {child: (each, k) for each in elements for k, child in enumerate(each)}
        self._by_id = {each.attrib["id"]: each for each in elements[::-1] if "id" in each.attrib}
        self.sheets = [each for each in elements if each.tag == "style"]
        self._rules = _rules_by_name("".join(each.text or "" for each in self.sheets))
        self.has_text = any(each.tag in ("text", "image") for each in elements)
        self._repeats(self.root, {}, 0)
        self.shapes = list(self._shapes((self.root,), Counter()))
        """From back to front."""
        self.outlines, self._damage = read_outlines(subject, tree)

    def _shapes(self, chain: Chain, totals: Counter[str]) -> Iterator[Chain]:
        element = chain[-1]
        totals["elements"] += 1
        if len(chain) > DEEPEST + 1 or totals["elements"] > MOST_ELEMENTS:
            raise BadValueError(f"{self.subject} has too many clones, or a clone of itself")
        if re.search(r"display\s*:\s*none", self._own_style(element)) and not self.sheets:
            return
        if element.tag == "use" and (cloned := self._target(element)) is not None:
            yield from self._shapes((*chain, cloned), totals)
        elif element.tag in _CONTAINERS or (element.tag == "symbol" and chain[-2].tag == "use"):
            for child in element:
                yield from self._shapes((*chain, child), totals)
        elif element.tag in _LEAVES:
            yield chain

    def _target(self, element: Element) -> Element | None:
        return self._by_id.get(element.get("href", "")[1:]) if element.tag != "image" else None

    def _repeats(self, element: Element, known: dict[Element, int], depth: int) -> int:
        if element not in known:
            known[element] = 0  # the renderer breaks a circle of references
            if depth > 2 * DEEPEST:
                raise BadValueError(f"{self.subject} is nested too deeply")
            count = 1
            for other in (*element, *self._referred_to(element)):
                count += self._repeats(other, known, depth + 1)
            if count > MOST_REPEATS:
                raise BadValueError(
                    f"{self.subject} is too large: its patterns, masks, clips and markers "
                    f"repeat more than {MOST_REPEATS:,} elements"
                )
            known[element] = count
        return known[element]

    def _own_style(self, element: Element) -> str:
        skipped = ("d", "points", "href", "id", LABEL)
        return "".join(f";{key}:{value}" for key, value in element.items() if key not in skipped)

    def _style(self, element: Element) -> str:
        """Every declaration that might apply to it, as one text."""
        names = ["", f"#{element.get('id')}", *(f".{c}" for c in element.get("class", "").split())]
        return "".join(self._rules.get(name, "") for name in names) + self._own_style(element)

    def values(self, elements: Iterable[Element], name: str) -> list[str]:
        """Those that a property might have on any of them, apart from its defaults."""
        pattern = rf"[;:\s]{name}\s*:([^;!]*)"
        found = [v.strip() for each in elements for v in re.findall(pattern, self._style(each))]
        return [value for value in found if value not in ("", "none", "normal")]

    def _referred_to(self, element: Element) -> list[Element]:
        found = [*map(self._by_id.get, _URL.findall(self._style(element))), self._target(element)]
        return [each for each in dict.fromkeys(found) if each is not None]

    def has_pattern(self, chain: Chain) -> bool:
        return any(other.tag == "pattern" for each in chain for other in self._referred_to(each))

    @property
    def names(self) -> list[str]:
        """Of its layers, groups and shapes, from back to front."""
        return list(dict.fromkeys(name for chain in self.shapes for name in names_of(*chain[1:])))

    def missing(self, argument: str, name: str) -> BadValueError:
        hint = check.suggestion(name, set(self.names) - {name})
        return BadValueError(
            f"{argument} {name!r} is hidden, is empty or is not in {self.subject}{hint}"
        )

    def blank(self) -> BadValueError:
        """The error for a drawing that shows nothing."""
        reason = next((fault for chain in self.shapes for fault in self.faults(chain)), None)
        return BadValueError(
            f"{self.subject} is blank: {reason or 'it has no shape with a fill or a stroke'}"
        )

    def describe(self, chain: Chain) -> str:
        """A shape, for a message."""
        shape, groups = chain[-1], [names_of(each) for each in chain[1:-1] if names_of(each)]
        own = repr(names_of(shape)[0]) if names_of(shape) else f"number {self._numbers[shape]}"
        return f"<{shape.tag}> {own}" + (f" in {groups[-1][0]!r}" if groups else "")

    @cached_property
    def _numbers(self) -> dict[Element, int]:
        """Each element's place among those with its tag."""
        counts, numbers = Counter[str](), {}
        for each in self.root.iter():
            numbers[each] = counts[each.tag] = counts[each.tag] + 1
        return numbers

    def faults(self, chain: Chain) -> list[str]:
        """How a shape may differ from what its artist sees."""
        shape, faults = chain[-1], []
        if loss := self._losses.get(shape.attrib[SERIAL]):
            faults.append(f"is left out: {loss}")
        elif self._losses:
            lost = (
                self._losses.get(e.attrib[SERIAL]) for n in self._needs(chain) for e in n.iter()
            )
            faults += [f"is drawn without a part: {loss}" for loss in filter(None, lost)][:1]
        if damage := self._damage.get(shape.attrib[SERIAL]):
            faults.append(f"is damaged: {damage}")
        if any(_OUTSIDE_URL.search(self._style(each)) for each in chain):
            faults.append("is drawn without a paint or an effect that is in another file")
        if self.values([shape], "vector-effect"):
            faults.append("is drawn without its vector-effect")
        if shape.tag == "text" and not svg_fonts.font_options():
            faults.append("needs a font, and no usual one is installed; turn it into paths")
        elif shape.tag == "text":
            fonts = self.values([*chain, *shape.iter()], "font-family")
            if fonts and not svg_fonts.is_available(fonts[-1]):
                faults.append(f"is in another font, since {fonts[-1]} is not installed")
        return [f"{self.describe(chain)} {fault}" for fault in faults]

    def _needs(self, chain: Chain) -> list[Element]:
        """The gradients, clips and so on that it takes to draw the end of a chain."""
        pending = [other for each in chain[-1].iter() for other in self._referred_to(each)]
        for each in chain[:-1]:
            pending += [other for other in self._referred_to(each) if other not in chain]
        needs: dict[Element, None] = {}
        while pending:
            if (element := pending.pop()) not in needs:
                needs[element] = None
                pending += [other for each in element.iter() for other in self._referred_to(each)]
        return list(needs)

    def isolated(self, chain: Chain) -> tuple[Element, Element]:
        """Definitions, and a root that shows only the end of the chain.

        Each element keeps its ancestors, for the sake of inheritance and selectors.
        """
        ends = [each for each in chain[:-1] if each.tag == "use"] + [chain[-1]]
        needs = self._needs(chain)
        wanted = {*needs, *map(self._target, ends[:-1])}
        definitions = Element("defs")
        definitions.extend(self.sheets)
        for clone, end in pairwise(ends):
            definitions.append(self._with_ancestors(end, wanted - {self._target(clone)}))
        definitions.extend(self._with_ancestors(each, wanted) for each in needs)
        return definitions, self._with_ancestors(ends[0], set())

    def _with_ancestors(self, element: Element, nameless: set[Element | None]) -> Element:
        """Those in `nameless` lose their ids, which other copies of them must answer to."""
        copy = element
        while element in self._places:
            parent, index = self._places[element]
            # A switch shows its first child that applies, and selectors can ask what comes before.
            before = index if parent.tag == "switch" else min(index, 2 * bool(self.sheets))
            children = [*map(_placeholder, parent[index - before : index]), copy]
            element, copy = parent, Element(parent.tag, parent.attrib)
            copy.extend(children)
            if parent in nameless:
                copy.attrib.pop("id", None)
        return copy


def _placeholder(element: Element) -> Element:
    kept = {key: value for key, value in element.items() if key in ("class", *_CONDITIONS)}
    return Element(element.tag, kept)


def _rules_by_name(sheet: str) -> dict[str, str]:
    """Declarations, under a class or an id that their elements must have, or else under ""."""
    rules = defaultdict[str, str](str)
    for rule in re.sub(r"/\*.*?(\*/|$)", "", sheet, flags=re.DOTALL).split("}"):
        selectors, _, body = rule.rpartition("{")
        lasts = [re.split(r"[\s>+{]", each.strip())[-1] for each in selectors.split(",")]
        for name in {next(iter(re.findall(r"[.#][\w-]+", last)), "") for last in lasts}:
            rules[name] += f";{body}"
    return rules
