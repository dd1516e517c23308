"""Pictures, animations and data, written to files."""

from pliant._export.data.trajectories import run
from pliant._export.notebook import animation, player
from pliant._export.pictures import render
from pliant._export.recorder import Recorder

__all__ = ["Recorder", "animation", "player", "render", "run"]
