"""What every format says in the same words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from msgspec import structs

from dantian.engine.blocks import (
    Block,
    Chart,
    Drawing,
    Fact,
    Facts,
    Folded,
    Gauge,
    Grid,
    Heading,
    Line,
    Network,
    Panels,
    Place,
    Roll,
    Token,
    Zones,
)
from dantian.numbers import figure, percent

# Control characters, and the marks that reverse the direction of text.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MOST_BOXES = 20

UNROLLED = ("typed", "seeded")
"""The dice that did not come by chance, and are always owned up to."""


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would act on."""
    if text.isprintable():
        return text
    return _UNSAFE.sub("\ufffd", re.sub("\r\n?|[\u2028\u2029]", "\n", text).replace("\t", " "))


def one_line(text: str) -> str:
    return printable(text).replace("\n", " ")


def faces_text(roll: Roll) -> str:
    """The faces in the order rolled, with a plus before each wave of added dice."""
    return " + ".join(" ".join(map(str, wave.faces)) for wave in roll.waves if wave.faces)


def roll_marks(roll: Roll) -> list[str]:
    marks: list[str] = [origin for origin in roll.origins if origin in UNROLLED]
    marks += (f"sealed {span_text(*stretch)}" for stretch in roll.stretches)
    return marks + (["the rest unsealed"] if roll.stretches and "rolled" in roll.origins else [])


def span_text(first: int, last: int) -> str:
    return str(first) if first == last else f"{first}-{last}"


def roll_text(roll: Roll) -> str:
    """A roll in one line, without its label: "6d10s6: 10 9 4 + 7 = 3 successes"."""
    faces = faces_text(roll)
    shown = f": {faces}" if faces else ""
    return roll.notation + shown + (f" = {roll.reading}" if roll.reading else "")


def house_text(line: Line) -> str:
    return (
        f"house rule{'s' if len(line.house) > 1 else ''}: {'; '.join(line.house)}"
        if line.house
        else ""
    )


def citing_once(blocks: Iterable[Block], cited: set[str] | None = None) -> Iterator[Block]:
    """The blocks with each house rule named only where a report first uses it."""
    cited = set() if cited is None else cited
    for block in blocks:
        if isinstance(block, Heading):
            cited.clear()
        elif isinstance(block, Line) and block.house:
            new = tuple(dict.fromkeys(rule for rule in block.house if rule not in cited))
            cited.update(new)
            block = structs.replace(block, house=new)
        elif isinstance(block, Folded):
            # A fold may never be opened, so what it cites is cited again after it.
            block = structs.replace(block, blocks=tuple(citing_once(block.blocks, set(cited))))
        yield block


def is_section(folded: Folded) -> bool:
    """Whether a fold is part of a sheet, and no stretch of play."""
    return all(isinstance(block, Grid | Facts) for block in folded.blocks)


def gauge_text(gauge: Gauge) -> str:
    told = f"{gauge.value} of {gauge.maximum}"
    if gauge.boxes and 0 <= gauge.value <= gauge.maximum <= _MOST_BOXES:
        return f"{'■' * gauge.value}{'□' * (gauge.maximum - gauge.value)} {told}"
    return told


def all_facts(block: Facts) -> list[Fact]:
    return [*(Fact(gauge.label, gauge_text(gauge)) for gauge in block.gauges), *block.facts]


def token_text(token: Token) -> str:
    return f"{token.name} ({token.detail})" if token.detail else token.name


def tokens_text(place: Place) -> str:
    return ", ".join(map(token_text, place.tokens))


def row_text(header: Sequence[str], row: Sequence[str]) -> str:
    """A row of a table that is too wide to be set as one."""
    return "; ".join(
        f"{name} {cell}".strip() for name, cell in zip(header, row, strict=True) if cell
    )


def chart_grid(chart: Chart) -> Grid:
    """A chart's numbers: exactly, at least and at most for one series, else one column each."""

    def cell(value: float | None) -> str:
        if value is None:
            return ""
        return figure(round(value, chart.places)) if chart.unit else percent(value, chart.places)

    columns = {series.name: series.values for series in chart.series}
    if len(chart.series) == 1 and not chart.unit:
        chances = tuple(value or 0.0 for value in chart.series[0].values)
        # A near certainty must not read 100% beside what else could happen.
        rivals = sum(map(bool, chances)) > 1 and sum(chances) < 1 + 1e-9
        near = tuple(min(c, 1 - 1e-9) for c in chances) if rivals else chances
        columns = {"Chance": near}
        if chart.cumulative:
            at_least, at_most = tuple(accumulate(chances[::-1]))[::-1], tuple(accumulate(chances))
            columns = {"Exactly": near, "At least": at_least, "At most": at_most}
    rows = zip(chart.labels, *(map(cell, values) for values in columns.values()), strict=True)
    return Grid(("", *columns), tuple(rows), chart.caption)


def simplified(block: Block) -> Iterator[Block]:
    """A picture as the headings, lines and tables that any format can show."""
    match block:
        case Chart():
            yield chart_grid(block)
        case Drawing():
            yield Line(block.caption)
        case Panels():
            for panel in block.panels:
                yield Heading(panel.title, tuple(filter(None, (panel.subtitle, *panel.tags))))
                yield Facts(panel.facts, panel.gauges)
        case Zones() | Network():
            yield Facts(
                tuple(
                    Fact(place.name, "; ".join(filter(None, (place.detail, tokens_text(place)))))
                    for place in block.places
                    if place.tokens or place.detail or isinstance(block, Network)
                )
            )
            for link in block.links if isinstance(block, Network) else ():
                yield Line(f"{link.start} to {link.end}" + (link.detail and f": {link.detail}"))
        case _:
            yield block
