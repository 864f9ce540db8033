"""A post's markup as HTML, much as a forum would show it. Whatever else is in it stays text."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from html import escape, unescape
from typing import Any
from urllib.parse import quote

import bbcode
from markdown_it import MarkdownIt

from dantian.render.words import printable

_DEEPEST = 40
_INLINE = {"b": "b", "i": "i", "u": "u", "s": "s", "sub": "sub", "sup": "sup"}
_BLOCKS = {"quote": "blockquote", "indent": "blockquote", "heading": "h3", "th": "th", "td": "td"}
_UNSTYLED = ("color", "size", "font", "user", "left", "right", "justify")
_BARE_OPTION = re.compile(r"""\[(spoiler|quote|url)=(?!')([^"\[\]\n]+)\]""", re.IGNORECASE)
_BROKEN_TAG, _BRACKET = "[\u200b", "\ufdd0"
# Our own folds, once Markdown has made text of them.
_DETAILS = re.compile(
    r"<p>&lt;details&gt;\s*&lt;summary&gt;([^<\n]*?)&lt;/summary&gt;</p>|<p>&lt;/details&gt;</p>"
)


def as_page(markup: str, format: str) -> str:
    markup = printable(markup).lstrip("\ufeff")
    if format in ("bbcode", "phpbb"):
        # The parser takes any quotation mark in an option to open a quotation.
        markup = _BARE_OPTION.sub(r'[\1="\2"]', markup.replace(_BROKEN_TAG, _BRACKET))
        return str(_bbcode().format(markup)).replace(_BRACKET, "[")
    html = _markdown(format == "discord").render(markup)
    opened = 0

    def fold(found: re.Match[str]) -> str:
        nonlocal opened
        if found[1] is None and not opened:
            return found[0]
        opened += -1 if found[1] is None else 1
        return "</details>" if found[1] is None else _opening(found[1])

    return _DETAILS.sub(fold, html) + "</details>" * opened


def _opening(title: str) -> str:
    return f"<details><summary>{title}</summary>"


def _is_web(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def _link(address: str, html: str) -> str:
    if not _is_web(address):
        return html
    href = escape(quote(address, safe="/:?#@!$&()*+,;=%~"))
    return f'<a href="{href}" rel="noreferrer nofollow">{html}</a>'


@cache
def _bbcode() -> Any:
    parser = bbcode.Parser(
        "<br>",
        install_defaults=False,
        replace_links=False,
        replace_cosmetic=False,
        max_tag_depth=_DEEPEST,
    )

    def add(tag: str, write: Callable[[str, str], str], **how: bool) -> None:
        """`write` is given the tag's contents as HTML, and its option as it was typed."""

        def formatter(name: str, html: str, options: Mapping[str, str], *_: Any) -> str:
            return write(html or "", options.get(tag, ""))

        parser.add_formatter(tag, formatter, replace_links=False, replace_cosmetic=False, **how)

    def within(element: str, attributes: str = "") -> Callable[[str, str], str]:
        return lambda html, _: f"<{element}{attributes}>{html}</{element}>"

    block = {"strip": True, "swallow_trailing_newline": True}
    rows = block | {"transform_newlines": False}
    for tag, element in _INLINE.items():
        add(tag, within(element))
    for tag, element in _BLOCKS.items():
        add(tag, within(element), **block)
    for tag in _UNSTYLED:
        add(tag, lambda html, _: html)
    add("plain", lambda html, _: html, render_embedded=False)
    add("icode", within("code"), render_embedded=False)
    add("code", within("pre"), render_embedded=False, **rows)
    add("center", within("div", ' class="centred"'), **block)
    add("ispoiler", within("span", ' class="covered" tabindex="0"'))
    add("spoiler", lambda html, t: f"{_opening(escape(t) or 'Spoiler')}{html}</details>", **block)
    add("table", within("table"), **rows)
    add("tr", within("tr"), **rows)
    add("list", lambda html, kind: within("ol" if kind else "ul")(html, ""), **rows)
    add("*", within("li"), same_tag_closes=True, newline_closes=True, strip=True)
    add("hr", lambda *_: "<hr>", standalone=True)
    add("url", lambda html, address: _link(address or unescape(html), html))
    # The site fetches nothing from elsewhere, so a picture is a link.
    add("img", lambda html, _: _link(unescape(html), "(picture)"), render_embedded=False)
    return parser


@cache
def _markdown(discord: bool) -> MarkdownIt:
    parser = MarkdownIt("js-default", {"breaks": discord})

    def picture(renderer: Any, tokens: Any, index: int, *_: Any) -> str:
        image = tokens[index]
        return _link(image.attrs["src"], escape(image.content or "(picture)"))

    parser.add_render_rule("image", picture)
    parser.validateLink = _is_web  # type: ignore[method-assign,assignment]
    return parser
