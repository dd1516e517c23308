"""Makes a site of pages that also read well in a checkout.

The README is the home page, each file that a page links to outside `docs` gets a page of its own,
and a comment such as `<!-- api pliant.Rope -->` becomes that part of the reference. The gallery
and the tutorial get players.
"""

import os
import re
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files, InclusionLevel

from tools import reference
from tools.live_pages import LivePages

ROOT = Path(__file__).resolve().parents[1]
DOCS, README = ROOT / "docs", ROOT / "README.md"
_LINK = re.compile(r"\[([^\[\]]*)\]\((?!\w+:)([^)#]+)(#[^)]*)?\)")
_MARK = re.compile(r"^<!-- (api|scene_keys|commands) ?(\S*) -->$", re.MULTILINE)
_live_texts: dict[str, str] = {}


def on_files(files: Files, config: Any) -> Files:
    files.append(File.generated(config, "index.md", abs_src_path=str(README)))
    live = LivePages()
    for uri, enliven in {"gallery.md": live.gallery, "tutorial.md": live.tutorial}.items():
        _live_texts[uri] = enliven((DOCS / uri).read_text("utf-8"))
    for uri, content in live.files.items():
        files.append(File.generated(config, uri, content=content))
    linked = {
        (page.parent / target).resolve()
        for page in (README, *DOCS.rglob("*.md"))
        for _, target, _ in _LINK.findall(page.read_text("utf-8"))
    }
    for file in sorted(linked - {README}):
        if file.is_file() and not file.is_relative_to(DOCS):
            language = {".ipynb": "json"}.get(file.suffix, file.suffix[1:])
            text = f"# {file.name}\n\n````{language}\n{file.read_text('utf-8')}````\n"
            uri = _page_of(file).relative_to(DOCS).as_posix()
            files.append(
                File.generated(config, uri, content=text, inclusion=InclusionLevel.NOT_IN_NAV)
            )
    return files


def _page_of(file: Path) -> Path:
    if file == README:
        return DOCS / "index.md"
    if file.is_relative_to(DOCS):
        return file
    parts = (part.lstrip(".") for part in file.relative_to(ROOT).parts)
    return DOCS / "source" / f"{'-'.join(parts)}.md"


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    if page.file.abs_src_path is None:
        return markdown
    source = Path(page.file.abs_src_path).resolve()

    def relink(link: re.Match[str]) -> str:
        target = (source.parent / link[2]).resolve()
        if target.is_dir():
            return link[1]
        way = Path(os.path.relpath(_page_of(target), _page_of(source).parent)).as_posix()
        return f"[{link[1]}]({way}{link[3] or ''})"

    markdown = _LINK.sub(relink, _live_texts.get(page.file.src_uri, markdown))
    return _MARK.sub(lambda mark: getattr(reference, mark[1])(*mark[2].split()), markdown)
