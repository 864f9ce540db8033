"""A map of twenty nodes stays readable, at either width."""

import random
from itertools import combinations
from xml.etree import ElementTree

import pytest

from dantian.engine import Link, Network, Place, Token
from dantian.render.network import arranged, network_svg


@pytest.mark.parametrize("columns", [3, 4])
def test_no_place_covers_another_or_leaves_the_picture(columns):
    chance = random.Random(columns)
    names = [f"Hall <{number}> of the Lamps" for number in range(20)]
    places = tuple(Place(name, (Token("Wick"),) * chance.randrange(3)) for name in names)
    links = tuple(Link(chance.choice(names[:n]), names[n], "guarded 3") for n in range(1, 20))
    drawn = ElementTree.fromstring(network_svg(Network(places, links), columns))
    _, _, width, height = map(float, drawn.get("viewBox").split())
    nodes = [each for each in drawn.iter("rect") if each.get("class") == "node"]
    boxes = [[float(node.get(key)) for key in ("x", "y", "width", "height")] for node in nodes]
    assert (len(boxes), len(drawn.findall("path"))) == (20, 19)
    assert all(x >= 0 and y >= 0 and x + w <= width and y + h <= height for x, y, w, h in boxes)
    for a, b in combinations(boxes, 2):
        assert any(a[n] + a[n + 2] <= b[n] or b[n] + b[n + 2] <= a[n] for n in (0, 1))
    assert columns > 3 or width <= 390


def test_a_ring_is_laid_out_with_every_link_between_neighbours():
    ring = tuple((n, (n + 1) % 8) for n in range(8))
    cells = arranged(8, ring, 3)
    assert all(max(abs(cells[a][n] - cells[b][n]) for n in (0, 1)) == 1 for a, b in ring)
