"""The colours, and the look that they give to pygame_gui's widgets."""

from typing import Any, TypeAlias

RGB: TypeAlias = tuple[int, int, int]

GROUND: RGB = (14, 16, 27)
PANEL: RGB = (24, 28, 43)
RULE: RGB = (42, 48, 71)
CONTROL: RGB = (38, 44, 66)
HOVER: RGB = (52, 60, 88)
TEXT: RGB = (232, 236, 247)
MUTED: RGB = (152, 162, 189)
FAINT: RGB = (84, 92, 119)
ACCENT: RGB = (255, 190, 72)
BRIGHT: RGB = (255, 208, 122)
CHOSEN: RGB = (70, 59, 44)
HARM: RGB = (255, 104, 104)
SKY: RGB = (84, 164, 255)
TEAL: RGB = (45, 200, 178)
STAGE = "#171b2b"
"""The background of a scene that names none, as in an export."""

FONT_SIZES = {"small": 12, "body": 13, "strong": 13, "title": 15, "heading": 19}
BOLD = ("strong", "title", "heading")


def hex_of(color: RGB) -> str:
    return f"#{bytes(color).hex()}"


def _colors(**colors: RGB) -> dict[str, str]:
    return {name: hex_of(color) for name, color in colors.items()}


def _button(normal: RGB, hovered: RGB, chosen: RGB, text: RGB, chosen_text: RGB) -> dict[str, str]:
    fills = {"normal": normal, "hovered": hovered, "selected": chosen, "active": chosen}
    fills["disabled"] = normal
    inks = {"normal": text, "hovered": text, "selected": chosen_text, "active": chosen_text}
    return _colors(
        **{f"{state}_{part}": fill for state, fill in fills.items() for part in ("bg", "border")},
        **{f"{state}_text": ink for state, ink in (inks | {"disabled": FAINT}).items()},
    )


def widget_theme(scale: float) -> dict[str, Any]:
    def px(length: float) -> str:
        return str(round(length * scale))

    def font(style: str) -> dict[str, str]:
        return {"name": "noto_sans", "size": px(FONT_SIZES[style]), "bold": str(int(style in BOLD))}

    flat = {"shape": "rectangle", "border_width": "0", "shadow_width": "0"}
    rounded = flat | {"shape": "rounded_rectangle", "shape_corner_radius": px(6)}
    button = rounded | {"text_horiz_alignment_padding": "0", "tool_tip_delay": "0.45"}
    field = _colors(dark_bg=GROUND, normal_border=RULE, normal_text=TEXT)
    bar = flat | {"enable_arrow_buttons": "0"}
    # The library's bar is 20 pixels wide, so a border that cannot be seen slims it.
    scroll_bar = {
        "colours": _colors(normal_border=PANEL, disabled_border=PANEL),
        "misc": bar | {"border_width": {"left": 7, "right": 4, "top": 2, "bottom": 2}},
    }
    thumb = {"colours": _button(HOVER, FAINT, FAINT, TEXT, TEXT), "misc": flat}
    return {
        "defaults": {"colours": _colors(normal_text=TEXT, dark_bg=PANEL, disabled_dark_bg=PANEL)},
        "button": {
            "colours": _button(PANEL, CONTROL, CHOSEN, TEXT, ACCENT),
            "font": font("body"),
            "misc": button,
        },
        "@chip": {"colours": _button(CONTROL, HOVER, CHOSEN, TEXT, ACCENT), "font": font("small")},
        "@plain": {"colours": _button(CONTROL, HOVER, CHOSEN, TEXT, ACCENT), "font": font("body")},
        "@quiet": {"colours": _button(PANEL, CONTROL, PANEL, TEXT, TEXT)},
        "@tab": {"colours": _button(PANEL, CONTROL, HOVER, MUTED, TEXT), "font": font("strong")},
        "@primary": {
            "colours": _button(ACCENT, BRIGHT, BRIGHT, GROUND, GROUND),
            "font": font("strong"),
        },
        "horizontal_slider": {"misc": bar | {"sliding_button_width": px(14)}},
        "horizontal_slider.#sliding_button": {
            "colours": _button(TEXT, (255, 255, 255), ACCENT, TEXT, TEXT),
            "misc": flat | {"shape": "ellipse"},
        },
        "vertical_scroll_bar": scroll_bar,
        "vertical_scroll_bar.#sliding_button": thumb,
        "text_entry_line": {
            "colours": field | _colors(normal_border=ACCENT, selected_bg=FAINT, selected_text=TEXT),
            "font": font("body"),
            "misc": rounded | {"border_width": "1", "shape_corner_radius": px(4), "padding": "3,1"},
        },
        "selection_list": {
            "colours": _colors(dark_bg=PANEL, normal_border=RULE),
            "misc": flat | {"border_width": "1", "list_item_height": px(26)},
        },
        "selection_list.vertical_scroll_bar": scroll_bar,
        "selection_list.@selection_list_item": {
            "misc": flat | {"text_horiz_alignment": "left", "text_horiz_alignment_padding": px(10)}
        },
        "#folder": {"colours": _button(PANEL, CONTROL, CHOSEN, SKY, ACCENT)},
        "tool_tip": {"misc": {"rect_width": "-1"}},
        "tool_tip.text_box": {
            "colours": field | _colors(normal_border=FAINT),
            "font": font("small"),
            "misc": rounded | {"border_width": "1", "padding": f"{px(5)},{px(2)}"},
        },
    }
