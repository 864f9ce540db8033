"""The templates. Everything that they print is escaped, except the SVG, which escapes its own."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dantian.engine.audience import only
from dantian.numbers import percent
from dantian.reading.picking import kind_of
from dantian.render import svg, words
from dantian.render.network import network_svg
from dantian.sheets.layout import value_text
from dantian.web.forms import picker


def spaced(name: str) -> str:
    """A key or an action's name as a label."""
    return name[:1].upper() + name[1:].rstrip("_").replace("_", " ").replace("-", " ")


def verb(name: str) -> str:
    """An action's name on a button."""
    return "Quick foe" if name == "npc" else spaced(name)


TEMPLATES = Environment(
    loader=PackageLoader("dantian.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals |= {
    "words": words,
    "heard_by": only,
    "chart_svg": lambda chart: Markup(svg.chart_svg(chart)),
    "drawing_svg": lambda drawing: Markup(svg.drawing_svg(drawing)),
    "spark_svg": lambda bars: Markup(svg.spark_svg(bars)),
    "network_svg": lambda *drawn: Markup(network_svg(*drawn)),
    "value_text": value_text,
    "percent": percent,
    "kind_of": kind_of,
    "marked": picker.marked,
    "other": picker.OTHER,
}
TEMPLATES.filters |= {"spaced": spaced, "verb": verb}


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(values)
