"""A map of places and links as SVG, on a grid of as many columns as the screen has room for."""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from html import escape
from itertools import accumulate
from typing import NamedTuple

from dantian.engine.blocks import Network, Place
from dantian.render.svg import text_at
from dantian.render.text import wrap

Pair = tuple[int, int]
Point = tuple[float, float]

_BOX, _LINE, _ROW_GAP, _MARGIN = 106, 24, 54, 4
_CLOSE, _ROOMY = 122, 176
"""From one column to the next: on a phone, and where there is room for a label between."""
_LETTERS, _LABEL = 12, (66, 14)
_BOWS = (0, 1, -1, 2, -2, 3, -3)
_SWAPS_PER_PLACE, _MOST_SWAPS = 500, 15_000


class _Box(NamedTuple):
    x: float
    y: float
    """Its centre."""
    height: float

    def covers(self, point: Point) -> bool:
        return (
            abs(point[0] - self.x) < _BOX / 2 + 4 and abs(point[1] - self.y) < self.height / 2 + 4
        )


def _walked(count: int, links: Sequence[Pair]) -> list[int]:
    """The places by their distance from the first, with each unconnected part after the last."""
    order: dict[int, None] = {}
    for first in range(count):
        queue = [first]
        for place in queue:
            if place not in order:
                order[place] = None
                queue += (b for pair in links for a, b in (pair, pair[::-1]) if a == place)
    return list(order)


@lru_cache(maxsize=32)
def arranged(count: int, links: tuple[Pair, ...], columns: int) -> list[Pair]:
    """Each place's row and column, found by annealing. One map always comes out the same."""
    cells = [divmod(n, columns) for n in range((math.ceil(count / columns) + 1) * columns)]
    order = _walked(count, links) + list(range(count, len(cells)))
    at = [cell for _, cell in sorted(zip(order, cells, strict=True))]
    near = [[b for pair in links for a, b in (pair, pair[::-1]) if a == n] for n in range(len(at))]

    def strain(place: int) -> float:
        row, column = at[place]
        total = row / 20 * (place < count)
        for other in near[place]:
            down, across = abs(row - at[other][0]), abs(column - at[other][1])
            # A straight link of two cells or more has to go round the place between.
            total += down**2 + across**2 + 4 * (math.gcd(down, across) > 1)
        return total

    chance, swaps = random.Random(0), min(_SWAPS_PER_PLACE * count, _MOST_SWAPS)
    for left in range(swaps, 0, -1):
        a, b = chance.randrange(count), chance.randrange(len(at))
        allowed = strain(a) + strain(b) + chance.expovariate(1) * 3 * (left / swaps) ** 2
        at[a], at[b] = at[b], at[a]
        if strain(a) + strain(b) > allowed:
            at[a], at[b] = at[b], at[a]
    used = [sorted({cell[axis] for cell in at[:count]}) for axis in (0, 1)]
    return [(used[0].index(row), used[1].index(column)) for row, column in at[:count]]


def _lines(place: Place) -> list[tuple[str, str, str]]:
    """Each line in a place's box, with its style and the name that a tap on it means."""
    lines = [(line, "title", place.name) for line in wrap(place.name, _LETTERS)]
    lines += [(line, "muted", place.name) for line in wrap(place.detail, _LETTERS + 3) if line]
    for token in place.tokens:
        lines += [(line, f"token {token.tone}", token.name) for line in wrap(token.name, _LETTERS)]
    return lines


def _curve(
    start: _Box, end: _Box, boxes: Sequence[_Box], size: Point, *, arched: bool
) -> tuple[str, list[Point]]:
    """The straightest path that passes behind no other place, and spots for its label, best first.
    A level link is `arched` over its row if its label would not fit between its ends."""
    dx, dy = end.x - start.x, end.y - start.y
    reach = (max(start.height, end.height) + _ROW_GAP * 0.7 if not dy else _CLOSE) / math.hypot(
        dx, dy
    )
    others = [box for box in boxes if box not in (start, end)]

    def tried(bow: int) -> tuple[int, str, list[Point]]:
        x, y = start.x + dx / 2 + dy * bow * reach, start.y + dy / 2 - dx * bow * reach
        points = [
            (
                (1 - t) ** 2 * start.x + 2 * t * (1 - t) * x + t * t * end.x,
                (1 - t) ** 2 * start.y + 2 * t * (1 - t) * y + t * t * end.y,
            )
            for t in (n / 30 for n in range(1, 30))
        ]
        inside = [p for p in points if 0 < p[0] < size[0] and 0 < p[1] < size[1]]
        faults = len(points) - sum(not any(box.covers(p) for box in others) for p in inside)
        clear = [p for p in points if not any(box.covers(p) for box in boxes)] or points
        spots = [
            clear[n] for n in sorted(range(len(clear)), key=lambda n: abs(n - len(clear) // 2))
        ]
        cramped = arched and not dy and not bow
        path = f"M{start.x:.0f} {start.y:.0f}Q{x:.0f} {y:.0f} {end.x:.0f} {end.y:.0f}"
        return faults + cramped, path, spots

    straight = tried(0)
    return min(map(tried, _BOWS) if straight[0] else [straight], key=lambda each: each[0])[1:]


def _room(spot: Point, taken: Sequence[Point]) -> float:
    """How clear of other labels a spot is, up to 1 for wholly."""
    gaps = (max(abs(spot[n] - other[n]) / _LABEL[n] for n in (0, 1)) for other in taken)
    return min([1.0, *gaps])


def _place_svg(place: Place, box: _Box, link: Callable[[str], str | None]) -> Iterator[str]:
    def tappable(name: str, drawn: str) -> str:
        url = link(name)
        named = f'href="{escape(url)}" aria-label="{escape(name)}"' if url else ""
        return f"<a {named} data-open>{drawn}</a>" if url else drawn

    left, top = box.x - _BOX / 2, box.y - box.height / 2
    kind = "node closed" if place.closed else "node"
    drawn = {place.name: f'<rect class="{kind}" x="{left}" y="{top}" width="{_BOX}" '}
    drawn[place.name] += f'height="{box.height}" rx="10"/>'
    for number, (text, style, name) in enumerate(_lines(place)):
        y = top + 6 + _LINE * number
        size = f'width="{_BOX - 8}" height="{_LINE - 1}"'
        plate = f'<rect class="{style}" x="{left + 4}" y="{y}" {size}/>'
        told = plate * style.startswith("token") + text_at(box.x, y + 16, text, kind=style)
        drawn[name] = drawn.get(name, "") + told
    return (tappable(name, parts) for name, parts in drawn.items())


def network_svg(
    network: Network, columns: int, link: Callable[[str], str | None] = lambda name: None
) -> str:
    """`link` gives the address that a tap on a place or a token leads to, if any."""
    number = {place.name: n for n, place in enumerate(network.places)}
    links = [each for each in network.links if each.start != each.end]
    pairs = tuple((number[each.start], number[each.end]) for each in links)
    cells = arranged(len(network.places), pairs, columns)
    heights = [12 + _LINE * len(_lines(place)) for place in network.places]
    rows = [0.0] * (max(row for row, _ in cells) + 1)
    for (row, _), tall in zip(cells, heights, strict=True):
        rows[row] = max(rows[row], tall + _ROW_GAP)
    tops, pitch = [*accumulate([_MARGIN, *rows])], _CLOSE if columns <= 3 else _ROOMY
    width, height = (max(column for _, column in cells) + 1) * pitch, tops[-1] + _MARGIN
    boxes = [
        _Box((column + 0.5) * pitch, tops[row] + rows[row] / 2, tall)
        for (row, column), tall in zip(cells, heights, strict=True)
    ]
    paths, labels, taken = list[str](), list[str](), list[Point]()
    for each, (start, end) in zip(links, pairs, strict=True):
        arched = bool(each.detail) and pitch == _CLOSE
        path, spots = _curve(boxes[start], boxes[end], boxes, (width, height), arched=arched)
        paths.append(f'<path class="link" d="{path}"/>')
        lines = [line for line in wrap(each.detail, _LETTERS) if line]
        x, y = max(spots, key=lambda spot: _room(spot, taken))
        if lines:
            taken.append((x, y))
        labels += (
            text_at(x, y + 10 + 13 * (n - len(lines) / 2), line, kind="muted halo")
            for n, line in enumerate(lines)
        )
    places = (
        part
        for place, box in zip(network.places, boxes, strict=True)
        for part in _place_svg(place, box, link)
    )
    size = f'viewBox="0 0 {width} {height:.0f}" width="{width}"'
    drawn = "".join([*paths, *places, *labels])
    return f'<svg {size} class="network" role="group" aria-label="Map">{drawn}</svg>'
