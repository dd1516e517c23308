"""The tools, in the order of the toolbar."""

from pliant._playground.editor.tools.base import Tool
from pliant._playground.editor.tools.characters import BoneTool, TextTool, WalkerTool
from pliant._playground.editor.tools.freehand import JellyTool, ObstacleTool, RigidTool
from pliant._playground.editor.tools.joining import LinkTool, MuscleTool, RopeTool, SpringTool
from pliant._playground.editor.tools.jointing import AxleTool, PinTool, SliderTool, WeldTool
from pliant._playground.editor.tools.manipulating import EraseTool, GrabTool, KnifeTool
from pliant._playground.editor.tools.measuring import RulerTool
from pliant._playground.editor.tools.placing import CreatureTool, ParticleTool
from pliant._playground.editor.tools.pouring import DrainTool, LiquidTool, TapTool
from pliant._playground.editor.tools.selecting import SelectTool
from pliant._playground.editor.tools.shapes import BlobTool, BoxTool, ClothTool, WheelTool

TOOLBAR: tuple[tuple[type[Tool], ...], ...] = (
    (GrabTool, SelectTool),
    (BoxTool, WheelTool, RigidTool, ObstacleTool, BlobTool, JellyTool, ClothTool, ParticleTool),
    (PinTool, WeldTool, SliderTool, AxleTool, LinkTool, SpringTool, MuscleTool, RopeTool),
    (CreatureTool, WalkerTool, TextTool, BoneTool),
    (LiquidTool, TapTool, DrainTool, RulerTool, KnifeTool, EraseTool),
)
