"""The setting of the engines that have only one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Substeps:
    count: int

    def __str__(self) -> str:
        return counted(self.count, "substep")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
