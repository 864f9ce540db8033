"""Charts and drawings as SVG. A page's styles colour them; a file carries its own."""

import math
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from dantian.engine.blocks import Block, Chart, Drawing, Heading, Line
from dantian.numbers import figure, percent
from dantian.render.text import width_of, wrap
from dantian.render.words import one_line

_WIDTH, _HEIGHT = 640, 250
_LEFT, _TOP, _BOTTOM = 48, 30, 30
_GLYPH = 7
_STYLE = (
    "<style>svg{background:#fff;font:12px sans-serif}text{fill:#222}.rule{stroke:#ddd}"
    ".title{font-weight:bold}.s0{fill:#2f7d6d}.s1{fill:#c2622d}.s2{fill:#5566b5}"
    ".s3{fill:#a1488c}.s4{fill:#8a8a2a}.s5{fill:#666}</style>"
)


def text_at(x: float, y: float, text: str, anchor: str = "middle", kind: str = "") -> str:
    safe = escape(one_line(text).replace("\ufffe", "").replace("\uffff", ""))
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" class="{kind}">{safe}</text>'


def _svg(box: tuple[float, ...], label: str, kind: str, parts: Iterable[str]) -> str:
    view = " ".join(f"{side:.6g}" for side in box)
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" class="{kind}" role="img"'
    return f'{opening} aria-label="{escape(one_line(label))}">{"".join(parts)}</svg>'


def _round_step(span: float, steps: int) -> float:
    """A step of 1, 2 or 5 times a power of ten that cuts the span into at most `steps`."""
    power = 10.0 ** math.floor(math.log10(span / steps))
    return next(power * size for size in (1, 2, 5, 10) if power * size * steps >= span)


def _bars(chart: Chart) -> Iterator[str]:
    values = [value or 0.0 for series in chart.series for value in series.values]
    low, high = min(0.0, *values), max(0.0, *values)
    step = _round_step(high - low or 1, 4)
    ticks = range(math.floor(low / step), max(math.ceil(high / step - 1e-9), 1) + 1)

    def y(value: float) -> float:
        return _TOP + (_HEIGHT - _TOP - _BOTTOM) * (ticks[-1] - value / step) / (len(ticks) - 1)

    def worded(value: float) -> str:
        return figure(value) if chart.unit else f"{value * 100:.3g}%"

    def supported(value: float) -> str:
        return figure(round(value, chart.places)) if chart.unit else percent(value, chart.places)

    for tick in ticks:
        yield f'<path class="rule" d="M{_LEFT} {y(tick * step):.1f}H{_WIDTH}"/>'
        yield text_at(_LEFT - 6, y(tick * step) + 4, worded(tick * step), "end")
    slot = (_WIDTH - _LEFT) / len(chart.labels)
    bar = min(slot * 0.8 / len(chart.series), 70)
    every = math.ceil((min(max(map(width_of, chart.labels)), 18) + 2) * _GLYPH / slot)
    for index, label in enumerate(chart.labels):
        middle = _LEFT + slot * (index + 0.5)
        if index % every == 0:
            yield text_at(middle, _HEIGHT - _BOTTOM + 18, label[:24])
        for number, series in enumerate(chart.series):
            value = series.values[index] or 0.0
            x, top = middle + bar * (number - len(chart.series) / 2), min(y(value), y(0))
            yield (
                f'<rect class="s{number % 6}" x="{x:.1f}" y="{top:.1f}" width="{bar:.1f}" '
                f'height="{abs(y(value) - y(0)):.1f}"><title>'
                f"{escape(one_line(label))}: {supported(value)}</title></rect>"
            )
    x = _LEFT
    for number, series in enumerate(chart.series if len(chart.series) > 1 else ()):
        yield f'<rect class="s{number % 6}" x="{x}" y="4" width="10" height="10"/>'
        yield text_at(x + 14, 13, series.name[:40], "start")
        x += 28 + _GLYPH * width_of(series.name[:40])


def chart_svg(chart: Chart) -> str:
    return _svg((0, 0, _WIDTH, _HEIGHT), f"Bar chart. {chart.caption}", "chart", _bars(chart))


def charts_svg(blocks: Iterable[Block]) -> str:
    """A file with every chart among the blocks, under their headings and lines."""
    parts, y = [_STYLE], 8
    for block in blocks:
        if isinstance(block, Heading | Line | Chart):
            text = block.caption if isinstance(block, Chart) else block.text
            for line in wrap(text, _WIDTH // _GLYPH):
                y += 18
                parts.append(
                    text_at(8, y, line, "start", "" if isinstance(block, Line) else "title")
                )
        if isinstance(block, Chart):
            parts.append(f'<g transform="translate(0 {y + 8})">{"".join(_bars(block))}</g>')
            y += _HEIGHT + 8
    return _svg((0, 0, _WIDTH + 16, y + 12), "Charts", "", parts)


def drawing_svg(drawing: Drawing) -> str:
    xs, ys = zip(*(point for outline in drawing.outlines for point in outline.points), strict=True)
    left, right, top = min(xs), max(xs), max(ys)
    scale = min(600 / (right - left or 1), 260 / (top - min(*ys, 0) or 1))
    width, ground = (right - left) * scale, top * scale
    parts = [f'<path class="rule" d="M-20 {ground:.1f}H{max(width, 300) + 20:.1f}"/>']
    for outline in drawing.outlines:
        points = " ".join(
            f"{(x - left) * scale:.1f},{(top - y) * scale:.1f}" for x, y in outline.points
        )
        parts.append(f'<polygon class="{outline.tone}" points="{points}"/>')
    metres, foot = _round_step(max(width, 300) / scale, 5), (top - min(*ys, 0)) * scale + 16
    parts.append(f'<path class="scale" d="M0 {foot - 4:.1f}v4h{metres * scale:.1f}v-4"/>')
    parts.append(text_at(metres * scale + 8, foot + 2, f"{figure(metres)} m", "start"))
    return _svg((-20, -10, max(width, 300) + 40, foot + 22), drawing.caption, "drawing", parts)


def spark_svg(bars: Sequence[float]) -> str:
    """The shape of a distribution, small enough to stand in a line."""
    heights = [20 * bar / (max(bars) or 1) for bar in bars]
    path = "".join(f"M{n} 20h.8v-{height:.1f}h-.8z" for n, height in enumerate(heights))
    box = f'viewBox="0 0 {max(len(bars), 12)} 20" preserveAspectRatio="none"'
    return f'<svg {box} class="spark" aria-hidden="true"><path d="{path}"/></svg>'
