"""The dependencies that `import pliant` can do without. Each is imported when it is first used.

Where one is not installed, as in Pyodide, only what needs it fails, with an error that names it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pliant._errors import MissingPackageError

__all__ = [
    "PIL",
    "charset_normalizer",
    "font_source_sans_pro",
    "harfbuzz",
    "pydantic",
    "resvg_py",
    "shapely",
    "svgelements",
    "tomlkit",
]


class _LazyPackage:
    """Stands for a package. A name that the package lacks is taken for one of its modules."""

    def __init__(self, module: str, distribution: str, purpose: str) -> None:
        self._module, self._distribution, self._purpose = module, distribution, purpose

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # asked by doctest and the like, which must import nothing
            raise AttributeError(name)
        try:
            package = import_module(self._module)
        except ModuleNotFoundError as error:
            raise MissingPackageError(
                f"this needs the package {self._distribution}, for {self._purpose}, "
                f"and it cannot be imported ({error})"
            ) from None
        found = getattr(package, name, None) or import_module(f"{self._module}.{name}")
        setattr(self, name, found)
        return found


if TYPE_CHECKING:  # PyInstaller, too, finds them by these lines
    import charset_normalizer
    import font_source_sans_pro
    import PIL.GifImagePlugin
    import PIL.Image
    import PIL.ImageColor
    import PIL.ImageDraw
    import PIL.ImageFont
    import PIL.ImageOps
    import pydantic
    import resvg_py
    import shapely
    import svgelements
    import tomlkit
    import tomlkit.exceptions
    import uharfbuzz as harfbuzz
else:
    PIL = _LazyPackage("PIL", "Pillow", "picture files and colour functions")
    charset_normalizer = _LazyPackage("charset_normalizer", "charset-normalizer", "text files")
    font_source_sans_pro = _LazyPackage("font_source_sans_pro", "font-source-sans-pro", "text")
    harfbuzz = _LazyPackage("uharfbuzz", "uharfbuzz", "text")
    pydantic = _LazyPackage("pydantic", "pydantic", "scene files")
    resvg_py = _LazyPackage("resvg_py", "resvg-py", "SVG drawings")
    shapely = _LazyPackage("shapely", "Shapely", "operations on polygons")
    svgelements = _LazyPackage("svgelements", "svgelements", "SVG drawings")
    tomlkit = _LazyPackage("tomlkit", "tomlkit", "writing scene files")
