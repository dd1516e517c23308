"""Hosts a page's block of memory with the native kernels, as the shell does with WebAssembly."""

import ctypes

import numpy as np

from pliant._compiler.loader import code_address, entry
from pliant._export.web.page import contents_for


class Host:
    """It has memory to spare, but admits to only what has been asked for."""

    def __init__(self, world, **options):
        contents = contents_for(world, **options)
        self.manifest, self.losses = contents.manifest, contents.losses
        self.layout, self._raw = self.manifest["interface"], np.zeros(1 << 28, np.uint8)
        self._memory = self._raw[-self._raw.ctypes.data % 64 :][: 1 << 27]
        self._memory[: len(contents.memory)] = np.frombuffer(contents.memory, np.uint8)
        self._longs, self._base = self._memory.view(np.int64), self._memory.ctypes.data
        for name, offset in self.layout["code"].items():
            self._longs[offset // 8] = code_address(name)
        self._longs[self.layout["end"] // 8] = self._base + len(contents.memory)
        self.ask("start")
        self.picture()

    def ask(self, command, *numbers):
        layout = self.layout
        request = self._memory[layout["request"] :][:64].view(float)
        request[: len(numbers) + 1] = layout["commands"].index(command), *numbers
        while (status := entry("play")(self._base)) != layout["done"]:
            if status == layout["needsMemory"]:
                self._longs[layout["end"] // 8] = end = self._longs[layout["wantedEnd"] // 8]
                assert end < self._base + len(self._memory)
            elif status != layout["again"]:
                raise ArithmeticError(status)
        return request[1:].copy()

    def step(self, count=1):
        self.ask("step", count)

    def press(self, key):
        self.ask("key", [each["key"] for each in self.manifest["keys"]].index(key))

    @property
    def positions(self):
        address, count = map(int, self.ask("positions")[:2])
        return np.frombuffer(ctypes.string_at(address, 16 * count)).reshape(-1, 2)

    def picture(self, size=None):
        width, height = size or self.manifest["size"]
        pixels = ctypes.string_at(int(self.ask("draw", width, height)[0]), 4 * width * height)
        return np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
