"""Energy, momentum and size, read from the tables."""

from math import inf

import numpy as np

from pliant._base.check import Floats
from pliant._base.geometry import cross, dot, norm, signed_area, turns
from pliant._layout.tables import ALL_LAYERS, ATTRACTOR, WELD
from pliant._world.handles.scope import Scope
from pliant._world.objects.joints import Hinge
from pliant._world.objects.links import spans


def moving_masses(scope: Scope) -> Floats:
    """Of the particles, and then of the liquids'. Pins and anchors count for nothing."""
    table, liquids = scope.store["particles"], scope.store["liquids"]
    masses = np.where(table["pinned"] | table["anchor"], 0.0, table["mass"])
    drops = liquids["density"] * liquids["spacing"] ** 2
    return np.append(masses, drops[scope.store["liquid_particles"]["liquid"]])


def _of_all(scope: Scope, column: str) -> Floats:
    """In the order of `moving_masses`."""
    solid, liquid = scope.store["particles"][column], scope.store["liquid_particles"][column]
    return np.concatenate([solid, liquid]) if len(liquid) else solid


def momentum(scope: Scope) -> Floats:
    return moving_masses(scope) @ _of_all(scope, "velocity")


def kinetic_energy(scope: Scope) -> float:
    velocities = _of_all(scope, "velocity")
    return float(moving_masses(scope) @ dot(velocities, velocities) / 2)


def angular_momentum(scope: Scope) -> float:
    positions, masses = _of_all(scope, "position"), moving_masses(scope)
    about = masses @ positions / (masses.sum() or 1)
    return float(masses @ cross(positions - about, _of_all(scope, "velocity")))


def potential_energy(scope: Scope) -> float:
    store = scope.store
    positions, fields = _of_all(scope, "position"), store["fields"].rows
    owners = store["liquid_particles"]["liquid"]
    scales = np.append(store["particles"]["gravity_scale"], np.ones(len(owners)))
    scales[store["bone_members"]["particle"][_holds(scope) > 0]] = 0
    layers = np.append(store["particles"]["layer"], store["liquids"]["layer"][owners])
    per_mass = -dot(positions, store.settings["gravity"]) * scales
    for field in fields[fields["kind"] == ATTRACTOR]:
        far = norm(positions - field["vector"]) / field["size"]
        well = np.where(far < 1, (far**2 - 3) / 2, -1 / np.maximum(far, 1))
        pulled = (field["mask"] == ALL_LAYERS) | (layers & field["mask"] != 0)
        per_mass += field["strength"] * field["size"] * well * pulled
    return float(moving_masses(scope) @ per_mass)


def elastic_energy(scope: Scope) -> float:
    parts = _in_links, _in_bends, _in_joints, _in_areas, _in_shapes, _in_triangles, _in_holds
    return sum(part(scope) for part in parts)


def _in_springs(stiffness: Floats, stretch: Floats) -> float:
    return float(np.where(stiffness < inf, stiffness, 0.0) @ stretch**2 / 2)


def _in_links(scope: Scope) -> float:
    links = scope.store["links"]
    stretch = spans(scope, links["a"], links["b"]) - links["length"]
    idle = links["broken"] | (links["slack"] & (stretch < 0))
    return _in_springs(links["stiffness"], np.where(idle, 0.0, stretch))


def _in_bends(scope: Scope) -> float:
    bends, positions = scope.store["bends"], scope.store["particles"]["position"]
    twist = turns(*(positions[bends[end]] for end in "abc")) - bends["angle"]
    return _in_springs(bends["stiffness"], (twist + np.pi) % (2 * np.pi) - np.pi)


def _in_joints(scope: Scope) -> float:
    joints = scope.store["joints"]
    rows = np.flatnonzero((joints["stiffness"] > 0) & ~joints["broken"] & (joints["kind"] != WELD))
    sprung = [scope.handle("joints", row) for row in rows]
    stretch = [each.angle if isinstance(each, Hinge) else each.offset for each in sprung]
    return _in_springs(joints["stiffness"][rows], np.array(stretch))


def _member_lists(scope: Scope, table: str) -> list[tuple[int, np.ndarray]]:
    members = scope.store[table].rows
    owners, starts = np.unique(members["owner"], return_index=True)
    return list(zip(owners.tolist(), np.split(members, starts[1:]), strict=False))


def _in_areas(scope: Scope) -> float:
    areas, positions = scope.store["areas"], scope.store["particles"]["position"]
    now = [
        signed_area(positions[ring["particle"]]) for _, ring in _member_lists(scope, "area_members")
    ]
    return _in_springs(areas["stiffness"], now - areas["rest"])


def _in_shapes(scope: Scope) -> float:
    particles, total = scope.store["particles"], 0.0
    for owner, members in _member_lists(scope, "shape_members"):
        shape = scope.store["shapes"].rows[owner]
        if 0 < shape["frequency"] < inf:
            masses = particles["mass"][members["particle"]]
            now, rest = particles["position"][members["particle"]], members["rest"]
            now, rest = ((z - masses @ z / masses.sum()) @ (1, 1j) for z in (now, rest))
            fit = masses @ (now * rest.conj())
            pose = fit / ((masses @ abs(rest) ** 2 if shape["scales"] else abs(fit)) or 1)
            total += (
                (2 * np.pi * shape["frequency"]) ** 2 * (masses @ abs(now - pose * rest) ** 2) / 2
            )
    return float(total)


def _in_triangles(scope: Scope) -> float:
    triangles, positions = scope.store["triangles"], scope.store["particles"]["position"]
    ab, ac = (positions[triangles[end]] - positions[triangles["a"]] for end in "bc")
    rest = cross(triangles["ab"], triangles["ac"]) / 2
    z1, z2, q1, q2 = (edge @ (1, 1j) for edge in (ab, ac, triangles["ab"], triangles["ac"]))
    shear, swell = abs(q1 * z2 - q2 * z1) / (4 * rest), cross(ab, ac) / (2 * rest) - 1
    return float(rest @ (2 * triangles["shear"] * shear**2 + triangles["bulk"] * swell**2 / 2))


def _holds(scope: Scope) -> Floats:
    """The frequency for each member of a bone."""
    bodies = scope.store["particles"]["body"][scope.store["bone_members"]["particle"]]
    return np.append(scope.store["bodies"]["hold"], 0)[bodies]


def _in_holds(scope: Scope) -> float:
    members, particles = scope.store["bone_members"], scope.store["particles"]
    masses = moving_masses(scope)[members["particle"]]
    stretch = norm(particles["position"][members["particle"]] - members["home"])
    return _in_springs(masses * (2 * np.pi * _holds(scope)) ** 2, stretch)


def extent(scope: Scope) -> float:
    """A characteristic length of the scene, for defaults that have no local one."""
    settings, particles = scope.store.settings, scope.store["particles"]
    if settings["bounded"]:
        return float(norm(settings["high"] - settings["low"]))
    positions = _of_all(scope, "position")
    spread = norm(np.ptp(positions, axis=0)) if len(positions) else 0.0
    spread += 2 * particles["radius"].max(initial=0)
    return float(spread or norm(settings["gravity"]) or 1.0)
