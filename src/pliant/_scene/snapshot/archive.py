"""A snapshot as a zip file: `world.json`, and each column's little-endian bytes by name."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import numpy as np

from pliant._assets.images import LONGEST_KEPT, Image, image_of
from pliant._errors import BadValueError, PliantError
from pliant._scene.file_format import FORMAT, SCHEMA, SavedData, check_not_newer, migrate
from pliant._scene.file_format.columns import TYPES
from pliant._scene.limits import MOST_BYTES, check_bytes, check_nesting, check_size
from pliant._scene.metadata.validation import Record, Within, validated
from pliant._scene.snapshot.contents import Id
from pliant._store.state_hash import little_endian
from pliant._store.store import THINGS, Store
from pliant._store.table import Array

INDEX = "world.json"

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError)


_Side = Annotated[int, Within(1, LONGEST_KEPT)]


class _Table(Record):
    rows: Id
    columns: dict[str, str]


class _Index(Record):
    tables: dict[str, _Table]
    images: dict[str, tuple[_Side, _Side]] = {}  # noqa: RUF012  (heights and widths)
    contents: dict[str, Any]


def styles_in_use(store: Store) -> tuple[Array, list[Any]]:
    used = np.unique(np.concatenate([[0], *(store[table]["style"] for table in THINGS)]))
    return used, [store.styles[number] for number in used]


def pack(file: BinaryIO, store: Store, contents: dict[str, Any], styles: Array) -> None:
    """The same world gives the same bytes. `styles` are the numbers of those in `contents`."""
    tables = {}
    with zipfile.ZipFile(file, "w") as archive:

        def put(name: str, data: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)

        for saved, declared in SCHEMA.tables.items():
            table = SCHEMA.stored_table(saved)
            if not len(rows := _rows(store, table)):
                continue
            columns = SCHEMA.views(table, rows)
            if table in THINGS:
                columns["style"] = np.searchsorted(styles, columns["style"]).astype(np.int32)
            types = {name: column.type for name, column in declared.columns.items()}
            tables[saved] = {"rows": len(rows), "columns": types}
            for name, column in columns.items():
                put(f"{saved}/{name}", little_endian(column))
        in_use = {style.get("image") for style in contents["styles"] if style}
        images = {digest: pixels for digest, pixels in store.images.items() if digest in in_use}
        for digest in sorted(images):
            put(f"images/{digest}", images[digest].tobytes())
        sizes = {digest: images[digest].shape[:2] for digest in sorted(images)}
        listing = {"format": FORMAT, "tables": tables, "images": sizes, "contents": contents}
        index = json.dumps(listing).encode()
        _check_index_size(len(index))
        put(INDEX, index)


def _rows(store: Store, table: str) -> Array:
    return store.state["settings"] if table == "settings" else store[table].rows


def _type_of(column: Array) -> str:
    return "".join(map(str, column.shape[1:])) + column.dtype.newbyteorder("<").str


def _check_index_size(size: int) -> None:
    if size > MOST_BYTES:
        raise BadValueError(f"its names and notes are over the limit of {MOST_BYTES >> 20} MB")


def unpack(path: Path) -> tuple[Store, dict[str, Any], dict[str, Image]]:
    """A store that has yet to be verified, the contents, and the images by digest."""
    try:
        with path.open("rb") as file:
            if file.read(2) != b"PK":
                raise BadValueError("is not a pliant snapshot")
            try:
                with zipfile.ZipFile(file) as archive:
                    version, index = _read_index(archive)
                    columns = {
                        name: _read_table(archive, name, t) for name, t in index.tables.items()
                    }
                    images = {key: _read_image(archive, key, *n) for key, n in index.images.items()}
            except PliantError:
                raise
            except (*_DAMAGE, OSError) as error:
                raise BadValueError(f"is damaged or cut short ({error})") from None
    except OSError as error:
        raise BadValueError(f"cannot be read: {error.strerror}") from None
    migrate(SavedData(columns, index.contents), version)
    return _fill(columns), index.contents, images


def _member(archive: zipfile.ZipFile, name: str) -> zipfile.ZipInfo:
    if name not in archive.NameToInfo:
        raise BadValueError(f"is not a whole pliant snapshot: it has no {name!r}")
    member = archive.getinfo(name)
    # zipfile reads only these in bounded pieces, so a false size cannot exhaust the memory.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadValueError(f"has {name!r} packed in a way that pliant does not read")
    return member


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)


def _read_index(archive: zipfile.ZipFile) -> tuple[int, _Index]:
    member = _member(archive, INDEX)
    _check_index_size(member.file_size)
    data = json.loads(_read(archive, member))
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise BadValueError("is not a pliant snapshot: it has no format")
    check_not_newer(version)
    check_nesting(data)
    index = validated(_Index, data)
    check_size({SCHEMA.stored_table(name): table.rows for name, table in index.tables.items()})
    check_bytes(sum(each.file_size for each in archive.infolist() if each is not member))
    return version, index


def _read_table(archive: zipfile.ZipFile, table: str, layout: _Table) -> dict[str, Array]:
    columns = {}
    for name, kind in layout.columns.items():
        if kind not in TYPES:
            raise BadValueError(f"{table}.{name} has the unknown type {kind!r}")
        dtype, member = TYPES[kind], _member(archive, f"{table}/{name}")
        size = layout.rows * dtype.itemsize
        if member.file_size != size or len(data := _read(archive, member)) != size:
            raise BadValueError(f"{table}.{name} does not have {layout.rows:,} rows")
        columns[name] = (
            np.frombuffer(data, np.uint8) != 0 if kind == "|b1" else np.frombuffer(data, dtype)
        )
    return columns


def _read_image(archive: zipfile.ZipFile, digest: str, height: int, width: int) -> Image:
    pixels = np.frombuffer(_read(archive, _member(archive, f"images/{digest}")), np.uint8)
    return image_of(pixels.reshape(height, width, 4))


def _fill(tables: dict[str, dict[str, Array]]) -> Store:
    store = Store()
    counts = {name: len(next(iter(columns.values()), ())) for name, columns in tables.items()}
    check_size({SCHEMA.stored_table(name): count for name, count in counts.items()})
    for saved, columns in tables.items():
        _check_columns(saved, columns)
        table = SCHEMA.stored_table(saved)
        if table != "settings":
            store[table].append(counts[saved], {})
        elif counts[saved] != 1:
            raise BadValueError("must have one row of settings")
        for name, view in SCHEMA.views(table, _rows(store, table)).items():
            view[:] = columns.get(name, SCHEMA.columns(table)[name].default)
    return store


def _check_columns(table: str, columns: dict[str, Array]) -> None:
    if table not in SCHEMA.tables:
        raise BadValueError(f"has the table {table!r}, which needs a newer pliant")
    declared = SCHEMA.tables[table].columns
    for name, column in columns.items():
        if name not in declared:
            raise BadValueError(f"has the column {table}.{name}, which needs a newer pliant")
        if _type_of(column) != declared[name].type:
            raise BadValueError(f"{table}.{name} must have the type {declared[name].type!r}")
