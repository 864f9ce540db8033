"""Blocks as HTML that needs no script. All their text is escaped here."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby

from dantian.engine.blocks import (
    Block,
    Chart,
    Fact,
    Facts,
    Folded,
    Gauge,
    Grid,
    Heading,
    Line,
    Roll,
)
from dantian.numbers import counted, figure
from dantian.render import words
from dantian.render.brief import reports_in

_LEAST_FOLDED = 7
_WIDTH, _HEIGHT, _MARGIN = 300, 90, 6


def text(plain: str) -> str:
    return escape(words.printable(plain))


def _remark(remark: str) -> str:
    return f" <small>({text(remark)})</small>" if remark else ""


def as_html(blocks: Iterable[Block]) -> str:
    """Each report is a section. A long run of workings is a click away."""
    parts = []
    for heading, body in reports_in(words.citing_once(blocks)):
        if not (heading or body):
            continue
        inner = [*_html(heading)] if heading and heading.text else []
        for outcome, run in groupby(body, lambda block: block.role == "outcome"):
            same = list(run)
            if not outcome and len(same) >= _LEAST_FOLDED:
                rolls = sum(isinstance(block, Roll) for block in same)
                summary = f"The working, with {counted(rolls, 'roll')}" if rolls else "The working"
                inner += _html(Folded(summary, tuple(same)))
            else:
                inner += (part for block in same for part in _html(block))
        parts.append(f"<section>{''.join(inner)}</section>")
    return "\n".join(parts)


def _html(block: Block) -> Iterator[str]:
    role = "" if block.role == "outcome" else ' class="aside"'
    match block:
        case Heading():
            yield f"<h2{role}>{text(block.text)}{_remark(', '.join(block.marks))}</h2>"
        case Line(item=True):
            yield f'<p class="item">{text(block.text)}</p>'
        case Line():
            yield f"<p{role}>{text(block.text)}{_remark(words.house_text(block))}</p>"
        case Roll():
            yield f"<p{role}>{_roll(block)}</p>"
        case Facts(facts=(Fact(label, ""),), gauges=()):
            yield f"<h3>{text(label)}</h3>"
        case Facts():
            pairs = [(gauge.label, _gauge(gauge)) for gauge in block.gauges]
            pairs += ((fact.label, text(fact.text)) for fact in block.facts)
            yield f"<dl>{''.join(f'<dt>{text(dt)}</dt><dd>{dd}</dd>' for dt, dd in pairs)}</dl>"
        case Grid():
            yield _table(block)
        case Chart() if block.unit and len(block.series) == 1:
            yield _line_chart(block)
        case Folded():
            inner = "".join(part for each in block.blocks for part in _html(each))
            opened = " open" if words.is_section(block) else ""
            yield f"<details{opened}><summary>{text(block.summary)}</summary>{inner}</details>"
        case _:
            yield from (part for each in words.simplified(block) for part in _html(each))


def _roll(roll: Roll) -> str:
    def face(value: int) -> str:
        return f"<b>{value}</b>" if 0 < roll.scores_from <= value else str(value)

    faces = " + ".join(" ".join(map(face, wave.faces)) for wave in roll.waves if wave.faces)
    told = text(f"{roll.label} {roll.notation}".strip())
    told += faces and f': <span class="faces">{faces}</span>'
    told += roll.reading and f" = <strong>{text(roll.reading)}</strong>"
    return told + _remark(", ".join(words.roll_marks(roll)))


def _gauge(gauge: Gauge) -> str:
    bar = f'<progress aria-hidden="true" value="{gauge.value}" max="{gauge.maximum}"></progress> '
    return ("" if gauge.boxes else bar) + text(words.gauge_text(gauge))


def _table(grid: Grid) -> str:
    def cells(row: Sequence[str]) -> str:
        named = zip(grid.header, row, strict=True)
        return "".join(f'<td data-name="{text(name)}">{text(cell)}</td>' for name, cell in named)

    caption = grid.caption and f"<caption>{text(grid.caption)}</caption>"
    head = "".join(f"<th>{text(name)}</th>" for name in grid.header)
    body = "".join(f"<tr>{cells(row)}</tr>" for row in grid.rows)
    # On a phone each row of a wide table becomes a paragraph.
    wide = sum(max(map(len, column)) + 2 for column in zip(grid.header, *grid.rows, strict=True))
    kind = ' class="wide"' if wide > 42 else ""
    return f"<table{kind}>{caption}<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def _line_chart(chart: Chart) -> str:
    (series,) = chart.series
    known = [(n, value) for n, value in enumerate(series.values) if value is not None]
    low, high = min(0.0, *(v for _, v in known)), max(0.0, *(v for _, v in known))
    across = (_WIDTH - 2 * _MARGIN) / max(len(chart.labels) - 1, 1)
    up = (_HEIGHT - 2 * _MARGIN) / (high - low or 1)
    spots = [(f"{_MARGIN + n * across:.1f}", f"{_MARGIN + (high - v) * up:.1f}") for n, v in known]
    told = [text(f"{chart.labels[n]}: {figure(value)}") for n, value in known]
    radius = min(3.5, _WIDTH / len(known) / 2)
    dots = "".join(
        f'<circle cx="{x}" cy="{y}" r="{radius:.1f}"><title>{tip}</title></circle>'
        for (x, y), tip in zip(spots, told, strict=True)
    )
    return (
        f"<figure><figcaption>{text(chart.caption)} <b>{text(series.name)}</b></figcaption>"
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="{"; ".join(told)}">'
        f'<path d="M0 {_MARGIN + high * up:.1f}H{_WIDTH}"/>'
        f'<polyline points="{" ".join(map(",".join, spots))}"/>{dots}</svg>'
        f"<small><span>{told[0]}</span> <span>{told[-1]}</span></small></figure>"
    )
