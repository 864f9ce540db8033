"""The readers' site: plain files that work from a folder, with no server and no network."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Protocol

from dantian.engine.blocks import Block
from dantian.render.brief import brief
from dantian.render.chapter import with_places
from dantian.render.markup import as_page
from dantian.render.site.blocks import as_html, text
from dantian.render.site.engine import FOLDER

_PLAY = "{{update}}"
_POLICY = "default-src 'none'; style-src 'self' file:; script-src 'self' file:"


class _Update(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def format(self) -> str: ...
    @property
    def corrections(self) -> Sequence[Block]: ...
    @property
    def entries(self) -> Sequence[Sequence[Block]]: ...
    @property
    def changes(self) -> Sequence[Block]: ...


class _Known(Protocol):
    @property
    def sheet(self) -> Sequence[Block]: ...
    @property
    def named_in(self) -> Sequence[int]: ...


class _Seal(Protocol):
    @property
    def commitment(self) -> str: ...
    @property
    def proof(self) -> str | None: ...


class Site(Protocol):
    @property
    def title(self) -> str: ...
    @property
    def credit(self) -> str: ...
    @property
    def front_page(self) -> Sequence[Block]: ...
    @property
    def updates(self) -> Sequence[_Update]: ...
    @property
    def progress(self) -> Sequence[Block]: ...
    @property
    def seals(self) -> Sequence[_Seal]: ...
    @property
    def known(self) -> Mapping[str, Sequence[_Known]]: ...


def site_files(site: Site, *, odds: bool = False) -> dict[str, str]:
    """Each file of the site by its name. With `odds`, its pages link to the `engine_files`."""
    tabs = {
        "index.html": ("Front page", _front(site)),
        "updates.html": ("Chapters", _updates(site)),
        **{
            f"{title.lower().replace(' ', '-')}.html": (title, _known(site, known))
            for title, known in site.known.items()
        },
        "log.html": ("Log", _log(site)),
        "progress.html": ("Progress", _progress(site)),
    } | ({"dice.html": ("Dice", _dice(site))} if site.seals else {})
    pages = tabs | {
        _address(number): (update.title, _update(site, number))
        for number, update in enumerate(site.updates, 1)
    }

    def page(name: str, title: str, body: Iterator[str]) -> str:
        here = {name: ' aria-current="page"'}
        links = "".join(f'<a href="{to}"{here.get(to, "")}>{text(tabs[to][0])}</a>' for to in tabs)
        if odds:
            links += f'<a href="{FOLDER}/index.html">Odds</a>'
        main = "\n".join(body)
        return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{text(title)} · {text(site.title)}</title>
<link rel="stylesheet" href="site.css"><script src="site.js" defer></script></head>
<body><header><p>{text(site.title)}</p><nav>{links}</nav></header>
<main><h1>{text(title)}</h1>
{main}
</main><footer>{text(site.credit)}</footer></body></html>
"""

    own = {n: files(__name__).joinpath(n).read_text("utf-8") for n in ("site.css", "site.js")}
    proofs = {f"proof-{n}.json": seal.proof for n, seal in enumerate(site.seals, 1) if seal.proof}
    return {name: page(name, *parts) for name, parts in pages.items()} | own | proofs


def _address(update: int) -> str:
    return f"update-{update}.html"


def _link(site: Site, update: int) -> str:
    return f'<a href="{_address(update)}">{text(site.updates[update - 1].title)}</a>'


def _front(site: Site) -> Iterator[str]:
    if site.updates:
        yield f"<p>The latest: {_link(site, len(site.updates))}</p>"
    yield as_html(site.front_page)


def _updates(site: Site) -> Iterator[str]:
    items = "".join(f"<li>{_link(site, n)}</li>" for n in range(len(site.updates), 0, -1))
    yield f'<ul class="updates">{items}</ul>' if items else "<p>Nothing has been posted yet.</p>"


def _update(site: Site, number: int) -> Iterator[str]:
    update = site.updates[number - 1]
    entries = (
        f'<article id="e{n}">{as_html(blocks)}</article>'
        for n, blocks in enumerate(update.entries, 1)
    )
    played = "".join([as_html(update.corrections), *entries, as_html(update.changes)])
    yield _chapter(update, played) if update.text else played
    near = (n for n in (number - 1, number + 1) if 1 <= n <= len(site.updates))
    yield f'<p class="near">{" ".join(_link(site, n) for n in near)}</p>'


def _chapter(update: _Update, played: str) -> str:
    """The GM's text with the play in its place. The ballot is over, and the sheets have a page."""
    marked = with_places(update.text, lambda place: _PLAY if place == "update" else "")
    page = as_page(marked, update.format).replace(f"<p>{_PLAY}</p>", _PLAY)
    played = played and f'<div class="played">{played}</div>'
    # A place that stood within a tag's option or a link is lost, so the play follows.
    before, _, after = page.partition(_PLAY)
    return f'<div class="chapter">{before}{played}{after}</div>'


def _known(site: Site, known: Sequence[_Known]) -> Iterator[str]:
    for each in known:
        yield as_html(each.sheet)
        first, *later = [_link(site, number) for number in each.named_in] or [""]
        if first:
            last = f"; last in {later[-1]}" if later else ""
            yield f'<p class="aside">First named in {first}{last}.</p>'
    if not known:
        yield "<p>No one has been met yet.</p>"


def _log(site: Site) -> Iterator[str]:
    yield '<input id="search" type="search" aria-label="Search" placeholder="Words or names">'
    yield '<p id="found" role="status"></p>'
    for number, update in reversed([*enumerate(site.updates, 1)]):
        for entry, blocks in reversed([*enumerate(update.entries, 1)]):
            link = f'<a href="{_address(number)}#e{entry}">{text(update.title)}</a>'
            yield f"<article><div>{as_html(brief(blocks))}</div>{link}</article>"


def _progress(site: Site) -> Iterator[str]:
    charts = as_html(site.progress)
    yield (
        f'<div class="charts">{charts}</div>'
        if charts
        else "<p>No number on a sheet has moved yet.</p>"
    )


def _dice(site: Site) -> Iterator[str]:
    yield (
        "<p>Sealed dice come from a secret that the GM committed to, and a phrase that the players "
        "chose afterwards. Once a seal is opened, your own browser works out every die again.</p>"
    )
    for number, seal in enumerate(site.seals, 1):
        yield f"<section><h2>Seal {number}</h2><p>Commitment: <code>{seal.commitment}</code></p>"
        if seal.proof is None:
            yield "<p>Its proof is still to come.</p></section>"
            continue
        proof = seal.proof.replace("<", "\\u003c")
        yield (
            f'<div class="proof" role="status" data-commitment="{seal.commitment}">'
            f'<script type="application/json">{proof}</script></div>'
            f'<p><a href="proof-{number}.json" download>The proof as a file</a></p></section>'
        )
