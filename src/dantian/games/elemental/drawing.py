"""A shape beside a person, to scale.

The view is oblique, from the front right and above: lengths and heights are true, and depth runs
up and to the right at half size. Nothing here decides a rule, so it works in floats.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Final, NamedTuple

from dantian.engine import Drawing, Outline, Tone
from dantian.games.elemental.shapes import Shape, measure

Point = tuple[float, float]

ZONE_SIDE: Final = 50
_RIGHT, _UP = math.cos(math.pi / 6) / 2, math.sin(math.pi / 6) / 2
_TURN: Final = [2 * math.pi * step / 48 for step in range(48)]
_BENDS: Final = (0.0, 0.6, 0.0, -0.6, -0.6, 0.0, 0.6, 0.0)
_MATTER: Final[Tone] = "first"
_HOLLOW: Final[Tone] = "second"

# The right half of someone 1.8 m tall: over the head, round the arm, then down the leg.
_HALF_PERSON: Final = (
    (0.04, 1.8), (0.085, 1.765), (0.1, 1.7), (0.09, 1.63), (0.05, 1.57), (0.05, 1.52),
    (0.18, 1.48), (0.235, 1.42), (0.28, 1.15), (0.32, 0.9), (0.325, 0.8), (0.28, 0.78),
    (0.255, 0.89), (0.2, 1.13), (0.165, 1.31), (0.145, 1.08), (0.175, 0.9), (0.16, 0.5),
    (0.14, 0.09), (0.21, 0.03), (0.21, 0.0), (0.06, 0.0), (0.055, 0.48), (0.0, 0.83),
)  # fmt: skip


class _Size(NamedTuple):
    width: float
    length: float
    height: float
    walls: float
    roofless: bool

    @property
    def radius(self) -> float:
        return self.width / 2

    @property
    def cut_away(self) -> bool:
        """A closed hollow is shown in section."""
        return bool(self.walls) and not self.roofless


def drawing(name: str, shape: Shape | None) -> Drawing:
    """The drawing, under a caption that gives its measures. No shape is a whole zone."""
    if shape is None:
        caption = f"{name}: a zone, about {ZONE_SIDE} m by {ZONE_SIDE} m."
        faces = [_face(_level(_rectangle(ZONE_SIDE, ZONE_SIDE), 0))]
    else:
        caption = f"{name}: {shape.words}; {measure(shape.volume)} m³."
        width, length, height = map(float, shape.box)
        size = _Size(width, length, height, float(shape.hollow or 0), shape.roofless)
        faces = list(_PAINTERS[shape.kind](size))
    left = min(x for face in faces for x, _ in face.points)
    return Drawing(caption, (*faces, _person(left - 0.9)))


def _person(x: float) -> Outline:
    mirrored = [(-dx, y) for dx, y in reversed(_HALF_PERSON)]
    return _face([(x + dx, y) for dx, y in (*_HALF_PERSON, *mirrored)], "plain")


def _face(points: Iterable[Point], tone: Tone = _MATTER) -> Outline:
    return Outline(tuple((round(x, 3), round(y, 3)) for x, y in points), tone)


def _seen(x: float, depth: float, y: float) -> Point:
    return x + depth * _RIGHT, y + depth * _UP


def _level(plan: Iterable[Point], y: float) -> list[Point]:
    """A ground plan of (x, depth) points, raised to a height."""
    return [_seen(x, depth, y) for x, depth in plan]


def _upright(plan: list[Point], height: float) -> Outline:
    """The face that stands on a line of the ground plan."""
    return _face([*_level(plan, 0), *_level(reversed(plan), height)])


def _rectangle(across: float, up: float, inset: float = 0) -> list[Point]:
    return [
        (inset, inset),
        (across - inset, inset),
        (across - inset, up - inset),
        (inset, up - inset),
    ]


def _circle(radius: float, inset: float = 0) -> list[Point]:
    """A circle that touches both axes, or a smaller one with the same centre."""
    inner = radius - inset
    return [(radius + inner * math.cos(turn), radius + inner * math.sin(turn)) for turn in _TURN]


def _hull(points: Iterable[Point]) -> list[Point]:
    """The outline of a convex solid, from points on its surface."""

    def chain(ordered: list[Point]) -> list[Point]:
        kept: list[Point] = []
        for x, y in ordered:
            while len(kept) > 1:
                (ax, ay), (bx, by) = kept[-2:]
                if (bx - ax) * (y - ay) > (by - ay) * (x - ax):
                    break
                kept.pop()
            kept.append((x, y))
        return kept[:-1]

    ordered = sorted(points)
    return chain(ordered) + chain(ordered[::-1])


def _block(size: _Size) -> Iterator[Outline]:
    plan = _rectangle(size.length, size.width)
    yield _face(_level(plan, size.height))
    yield _upright(plan[1:3], size.height)
    yield _upright(plan[:2], size.height)
    if size.roofless:
        yield _face(_level(_rectangle(size.length, size.width, size.walls), size.height), _HOLLOW)
    if size.cut_away:
        yield _face(_rectangle(size.length, size.height, size.walls), _HOLLOW)


def _wall(size: _Size) -> Iterator[Outline]:
    stretch, front = size.length / len(_BENDS), [(0.0, 0.0)]
    for bend in _BENDS:
        x, depth = front[-1]
        front.append((x + stretch * math.cos(bend), depth + stretch * math.sin(bend)))
    nearest = min(depth for _, depth in front)
    front = [(x, depth - nearest) for x, depth in front]
    back = [(x, depth + size.width) for x, depth in front]
    yield _face(_level([*front, *reversed(back)], size.height))
    for start, end in pairwise([*front, back[-1]]):
        yield _upright([start, end], size.height)


def _ball(size: _Size) -> Iterator[Outline]:
    rim, half = _circle(size.radius), len(_TURN) // 2 + 1
    near_equator = [(x, size.radius + (y - size.radius) * _UP) for x, y in rim[half:]]
    yield _face(rim)
    yield _face([*rim[:half], *near_equator])
    if size.cut_away:
        yield _face(_circle(size.radius, size.walls), _HOLLOW)


def _cone(size: _Size) -> Iterator[Outline]:
    base = _level(_circle(size.radius), 0)
    apex = _seen(size.radius, size.radius, size.height)
    yield _face(base)
    yield _face(_hull([*base, apex]))
    if size.cut_away:
        floor = _rectangle(size.width, size.height, size.walls)[:2]
        section = [*floor, (size.radius, size.height - size.walls)]
        yield _face([_seen(x, size.radius, y - size.walls / 2) for x, y in section], _HOLLOW)


def _cylinder(size: _Size) -> Iterator[Outline]:
    top = _level(_circle(size.radius), size.height)
    yield _face(_hull([*_level(_circle(size.radius), 0), *top]))
    if size.cut_away:
        section = _rectangle(size.width, size.height, size.walls)
        yield _face([_seen(x, size.radius, y) for x, y in section], _HOLLOW)
    yield _face(top)
    if size.roofless:
        yield _face(_level(_circle(size.radius, size.walls), size.height), _HOLLOW)


def _tunnel(size: _Size) -> Iterator[Outline]:
    def ring(x: float, inset: float = 0) -> list[Point]:
        return [_seen(x, depth - size.radius, y) for depth, y in _circle(size.radius, inset)]

    yield _face(_hull([*ring(0), *ring(size.length)]))
    yield _face(ring(size.length))
    yield _face(ring(size.length, size.walls), _HOLLOW)


_PAINTERS: Final = {
    "block": _block,
    "wall": _wall,
    "ball": _ball,
    "cone": _cone,
    "cylinder": _cylinder,
    "tunnel": _tunnel,
}
