"""The templates. Everything that they print is escaped, except the SVG, which escapes its own."""

import secrets
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from dantian.engine.audience import only
from dantian.render import svg, words

_PAGES = Environment(
    loader=PackageLoader("dantian.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_PAGES.globals |= {
    "words": words,
    "heard_by": only,
    "ticket": lambda: secrets.token_urlsafe(12),
    "chart_svg": lambda chart: Markup(svg.chart_svg(chart)),
    "drawing_svg": lambda drawing: Markup(svg.drawing_svg(drawing)),
    "network_svg": lambda network: Markup(svg.network_svg(network)),
}
_PAGES.filters["spaced"] = lambda name: (
    name[:1].upper() + name[1:].replace("_", " ").replace("-", " ")
)


def render(template: str, **values: Any) -> str:
    return _PAGES.get_template(template).render(values)
