"""The tools, in the order of the toolbar."""

from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.freehand import JellyTool, ObstacleTool, RigidTool
from pliant._playground.editor.tools.joining import LinkTool, MuscleTool, RopeTool, SpringTool
from pliant._playground.editor.tools.manipulating import EraseTool, GrabTool, KnifeTool, SelectTool
from pliant._playground.editor.tools.placing import CreatureTool, ParticleTool, PinTool
from pliant._playground.editor.tools.pouring import LiquidTool, TapTool
from pliant._playground.editor.tools.shapes import BlobTool, BoxTool, ClothTool, WheelTool

TOOLBAR: tuple[tuple[type[Tool], ...], ...] = (
    (GrabTool, SelectTool),
    (ParticleTool, PinTool, LinkTool, SpringTool, MuscleTool, RopeTool),
    (ClothTool, BlobTool, JellyTool, RigidTool, BoxTool, WheelTool, ObstacleTool, CreatureTool),
    (LiquidTool, TapTool),
    (KnifeTool, EraseTool),
)
