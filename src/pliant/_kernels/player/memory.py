"""Allocates from the end of the player's block. Nothing is freed, as arrays only grow.

Loads of an array's address are marked invariant, so the entry point returns after either of these.
"""

from pliant._compiler.lang import indices, inline
from pliant._compiler.lang.memory import address_of, move_bytes, row_at
from pliant._layout.player import AGAIN, NEEDS_MEMORY, Allocation, Player
from pliant._layout.rows import CACHE_LINE, Header, dtype_of, offset_of

_header_at, _allocation_at = row_at(Header), row_at(Allocation)
_LISTED_AT = offset_of(Player, "allocations")
_SIZE = dtype_of(Allocation).itemsize


@inline
def relocate(p: Player) -> None:
    """Turn offsets into addresses."""
    base = address_of(p)
    listed = _header_at(base + _LISTED_AT)
    first = base + listed.address
    for k in range(listed.count):
        _header_at(base + _allocation_at(first + k * _SIZE).header).address += base
    p.free += base
    p.drawing.state, p.canvas.shape_list = address_of(p.state), address_of(p.drawing.out)


@inline
def grow_arrays(p: Player) -> int:
    """Those that have asked. They keep their rows, and working arrays get the length 0."""
    for k in range(len(p.allocations)):
        allocation = p.allocations[k]
        header = _header_at(address_of(p) + allocation.header)
        if header.wanted > header.capacity:
            # As `Buffer` has it: columns start an odd number of cache lines apart.
            rows = (header.wanted + header.wanted // 2 + 8) // 16 * 16 + 8
            start = (p.free + CACHE_LINE - 1) // CACHE_LINE * CACHE_LINE
            p.wanted_end = start + rows * allocation.row_size + CACHE_LINE
            if p.wanted_end > p.end:
                return NEEDS_MEMORY
            for c in indices(allocation.columns):
                offset, size = p.stretches[c].offset, p.stretches[c].size
                source = header.address + offset * (header.capacity + 1)
                move_bytes(source, start + offset * rows, header.count * size)
            header.address, header.capacity, p.free = start, rows - 1, p.wanted_end
            header.count = header.wanted = header.count * allocation.is_table
    return AGAIN
