"""The setting of the engines that have only one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Substeps:
    count: int

    def __str__(self) -> str:
        return f"{self.count} substeps"
