"""Turns the bytes of a scene or an SVG file into text."""

from pliant._base.libraries import charset_normalizer

UNICODE = ("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be")


def decode(data: bytes, legacy: tuple[str, ...] = ("cp1252",)) -> str | None:
    """None if it is not text in Unicode or one of the `legacy` encodings.

    An encoding that the file declares is ignored, since editors often save in another.
    """
    encodings = [*UNICODE, *legacy]
    found = charset_normalizer.from_bytes(
        data, cp_isolation=encodings, threshold=float("inf"), preemptive_behaviour=False
    )
    # Its `best` is tuned for prose, and takes a UTF-8 scene with one euro sign for cp1252.
    # Our files' syntax is ASCII, so the right reading has the most of that.
    texts = {each.encoding: str(each) for match in found for each in (match, *match.submatch)}
    readings = [texts[name] for name in encodings if "\0" not in texts.get(name, "\0")]
    return max(readings, key=lambda text: len(text.encode("ascii", "ignore")), default=None)
