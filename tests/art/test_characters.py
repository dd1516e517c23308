"""Rigs from a drawing's layers, grey pictures, and text."""

import font_source_sans_pro as fonts
import numpy as np
import pytest
from PIL import Image, ImageFont

import pliant

INKSCAPE = 'xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape"'
EAR, HEAD = '<rect x="35" width="30" height="150"/>', '<rect y="100" width="100" height="100"/>'


def drawing(tmp_path, content):
    path = tmp_path / "a.svg"
    page = f'<svg xmlns="http://www.w3.org/2000/svg" {INKSCAPE} viewBox="0 0 100 200">'
    path.write_text(f"{page}{content}</svg>")
    return path


def softness_at(jelly, point):
    middles = jelly.positions[jelly.triangles].mean(axis=1)
    nearest = np.linalg.norm(middles - point, axis=1).argmin()
    return jelly.softness * jelly.world._scope.store["triangles"]["give"][nearest]


@pytest.mark.parametrize(
    ("head", "ear"),
    [
        ('inkscape:label="head [bone]" id="g1"', 'inkscape:label="ear [soft 0.2]"'),
        ('id="head_x5B_bone_x5D_"', 'id="ear_x5B_soft_x3A_0.2_x5D_"'),
        ('id="a" data-name="[Bone] head"', 'id="ear [SOFT=0,2]"'),
    ],
)
def test_layers_name_their_own_bones_and_soft_parts(tmp_path, head, ear):
    path = drawing(tmp_path, f"<g {head}><g {ear}>{EAR}</g>{HEAD}</g>")
    jelly = pliant.Jelly.from_svg(pliant.World(), path, spacing=12)
    pinned = np.isin(jelly.particles.indices, jelly.bones["head"].particles.indices)
    ys = jelly.positions[:, 1]
    assert pinned[ys > 105].all()  # the root of the ear is behind the head
    assert not pinned[ys < 85].any()
    assert softness_at(jelly, (50, 30)) == pytest.approx(0.2)


def test_a_bone_within_another_is_its_child_and_turns_at_the_joint(tmp_path):
    path = drawing(tmp_path, f'<g id="head [bone]"><g id="ear [bone]">{EAR}</g>{HEAD}</g>')
    world = pliant.World(y_up=True)
    pliant.Jelly.from_svg(world, path, spacing=24, scale=2, name="hare")
    assert world["hare.ear"].parent is world["hare.head"]
    assert world["hare.ear"].position == pytest.approx([100, -200], abs=25)


def test_plain_names_rig_nothing_until_they_are_asked_for(tmp_path):
    path = drawing(tmp_path, f'<g id="soft">{EAR}</g><g id="bone">{HEAD}</g>')
    assert pliant.Jelly.from_svg(pliant.World(), path).bones == {}
    rig = {"bones": [{"part": "bone"}], "regions": [{"part": "soft", "softness": 0.3}]}
    jelly = pliant.Jelly.from_svg(pliant.World(), path, spacing=12, **rig)
    assert jelly.bones["bone"].position == pytest.approx([50, 150], abs=3)
    assert softness_at(jelly, (50, 30)) == pytest.approx(0.3)


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("ear [soft very]", {}, r"the softness in 'ear \[soft very\]'"),
        ("ear", {"bones": [{"part": "eat"}]}, "did you mean 'ear'"),
        ("ear", {"softness_map": "lost.png"}, "softness_map 'lost.png' is not there"),
    ],
)
def test_a_bad_part_is_refused_and_leaves_nothing(tmp_path, name, options, cause):
    world = pliant.World()
    with pytest.raises(pliant.PliantError, match=cause):
        pliant.Jelly.from_svg(world, drawing(tmp_path, f'<g id="{name}">{EAR}</g>'), **options)
    assert world.bodies == []


def test_a_grey_picture_lies_over_the_page(tmp_path):
    grey = np.repeat(np.uint8([255, 128, 0, 0]), 10)[:, None].repeat(20, axis=1)
    Image.fromarray(grey).save(tmp_path / "grey.png")
    drawing(tmp_path, '<rect x="20" y="10" width="60" height="130"/>')
    scene = tmp_path / "a.toml"
    scene.write_text('[[svg]]\npath = "a.svg"\nsoftness = 0.1\nsoftness_map = "grey.png"')
    (tmp_path / "other").mkdir()
    pliant.load(scene).save(tmp_path / "other/b.toml")
    (jelly,) = pliant.load(tmp_path / "other/b.toml").bodies
    found = [softness_at(jelly, (50, y)) for y in (25, 75, 125)]
    assert found == pytest.approx([0.1, 0.01, 0.001], rel=0.02)


def word(text, **options):
    return pliant.Jelly.from_text(pliant.World(), text, **{"size": 200} | options)


def extent(jelly):
    return [*jelly.positions.min(axis=0), *jelly.positions.max(axis=0)]


@pytest.mark.parametrize("font", [fonts.SourceSansProBold, fonts.font_files_otf["SourceSansPro"]])
def test_a_letter_has_the_size_that_freetype_gives_it(font):
    left, top, right, bottom = ImageFont.truetype(font, 200).getmask("H").getbbox()
    (letter,) = word("H", font=font, position=(30, 40))
    assert np.ptp(letter.positions, axis=0) == pytest.approx([right - left, bottom - top], abs=3)
    assert 30 < extent(letter)[0] < 55
    assert 40 < extent(letter)[1] < extent(letter)[3] < 240


def test_pairs_are_kerned():
    """In the font's table, a V after an A is nearer than one after an H."""
    places = {first: [extent(word(first + second)[1])[0] for second in "VH"] for first in "AH"}
    assert np.diff(places["A"]) - np.diff(places["H"]) > 1


def test_accents_dots_and_holes_belong_to_their_letters():
    e, accented, combined, i, o, eight = word("e é e\u0301\ni\tO8")
    assert extent(accented)[1] < extent(e)[1] - 20
    assert np.ptp(combined.positions, axis=0) == pytest.approx(np.ptp(accented.positions, axis=0))
    assert extent(i)[1] > extent(e)[3]
    holes = [len(letter._rings) - 1 for letter in (i, o, eight)]
    assert holes == [0, 1, 2]
    assert len(word("office")) == 6


def test_a_held_word_rests_exactly_though_its_letters_touch():
    world = pliant.World(gravity=(0, -9.81))
    letters = pliant.Jelly.from_text(world, "ffyAV", size=0.5, hold=2, name="word")
    made = world.positions
    assert made[:, 1].max() < 0
    letters[0].center = letters[-1].center + np.array([0.3, 0])
    world.step(450)
    assert world.positions == pytest.approx(made, abs=1e-5)
    assert world["word.4"] is letters[4]


def test_text_is_a_table_of_a_scene_and_is_saved(tmp_path):
    scene = tmp_path / "a.toml"
    scene.write_text('[[text]]\ntext = "Hi"\nsize = 90\nhold = 2\nstyle = "teal"')
    world = pliant.load(scene)
    world.save(scene)
    twin = pliant.load(scene)
    twin.step(30)
    assert twin.positions == pytest.approx(world.positions, abs=1e-6)
    assert [body.style for body in twin.bodies] == [body.style for body in world.bodies]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("a猫", {}, "the default font has no '猫'"),
        ("a", {"font": "lost.ttf"}, "font 'lost.ttf' is not there"),
        ("a", {"font": __file__}, "is not a TrueType or OpenType font"),
        ("a", {"size": 0}, "size must be"),
        (3, {}, "text must be"),
        ("a" * 2001, {}, "at most 2,000"),
    ],
    ids=range(6),
)
def test_bad_text_is_refused(text, options, cause):
    with pytest.raises(pliant.PliantError, match=cause):
        word(text, **options)


def test_blank_text_makes_nothing():
    assert word("") == word(" \n\u200b") == []


def test_a_motion_on_a_held_letter_is_one_mistake_that_names_its_bone(tmp_path):
    text = '[[text]]\nname = "a"\ntext = "a"\nsize = 9\nhold = 1\n'
    (tmp_path / "a.toml").write_text(f'{text}[[motion]]\nthing = "a.0"\namplitude = [1, 0]')
    with pytest.raises(pliant.PliantError, match=r"move its bone 'root'$"):
        pliant.load(tmp_path / "a.toml")


def test_a_bone_s_pins_are_not_drawn(shot, tmp_path):
    path, pictures = drawing(tmp_path, f'<g id="head" fill="red">{HEAD}</g>'), []
    for bones in ([], [{"part": "head"}]):
        pliant.Jelly.from_svg(world := pliant.World(), path, bones=bones)
        pictures.append(shot(world))
    assert np.array_equal(*pictures)
