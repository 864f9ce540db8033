"""Users' text stays text, as real parsers read it back."""
# ruff: noqa: E501

import csv
import html
import io
import re
from xml.etree import ElementTree

import bbcode
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dantian.engine import Chart, Fact, Facts, Grid, Heading, Line, Series
from dantian.engine.blocks import Folded, Roll, Wave
from dantian.render.dialects import DIALECTS
from dantian.render.posts import as_posts, length
from dantian.render.spreadsheet import as_csv
from dantian.render.svg import charts_svg
from dantian.render.text import Terminal, width_of

HOSTILE = [
    "[b]", "[/PLAIN]", "[plain]", "[url=x", "[x]", "[/spoiler]", "]", "[", "**", "_", "`", "```", "|",
    "||", "~~", "\\", "<b>", "</details>", "<@1>", "&amp;", "@everyone", "#12", "# ", "> ", "- ", "1. ",
    "1)", "---", "===", "![a](b)", "http://a.b", "2*3*4", "=1+1", "+", "\n", "\n\n", "    ", "\t", "\r",
    ":)", "'", '"', "é", "梅", "😀", "a", " ", "!", "#", "(", "$",
]  # fmt: skip
texts = st.lists(st.sampled_from(HOSTILE), min_size=1, max_size=8).map("".join).filter(str.strip)


def report(text):
    return [
        Heading(text, (text,)),
        Line(text, (text,)),
        Roll(text, "1d6", (Wave(6, (3,)),), 3, "3"),
        Facts((Fact(text, text),)),
        Grid((text, "b"), ((text, "c"),), text),
        Folded("Quiet", (Line(text),)),
    ]


def squeezed(text):
    return re.sub(r"[\s\u200b·]", "", text)


def expected(text):
    return squeezed(re.sub("X", lambda _: text, "X(X)X(house rule:X)X:1d6.Dice rolled:3.X:XXXbXcX"))


@settings(max_examples=150)
@given(texts)
def test_markdown(text):
    (post,) = as_posts(report(text), "markdown", full=True)
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(post)
    inline = [child for token in tokens if token.type == "inline" for child in token.children]
    assert {t.type.split("_")[0] for t in inline} <= {"text", "strong", "em"}
    assert {t.tag for t in tokens} <= {"", "p", "table", "thead", "tbody", "tr", "th", "td"}
    assert sum(token.type == "html_block" for token in tokens) == 2
    assert squeezed("".join(t.content for t in inline)) == expected(text)
    assert not re.search(r"@\w|#\d", post)


@settings(max_examples=150)
@given(texts)
def test_bbcode(text):
    parser = bbcode.Parser(replace_links=False, replace_cosmetic=False, newline="\n")
    for tag in ("table", "tr", "td", "th", "spoiler"):
        parser.add_simple_formatter(tag, "%(value)s")
    parser.add_simple_formatter("plain", "%(value)s", render_embedded=False)
    parser.REPLACE_COSMETIC = ()
    (post,) = as_posts(report(text), "bbcode", full=True)
    shown = parser.format(post)
    assert set(re.findall(r"</?(\w+)", shown)) == {"strong", "em"}
    assert squeezed(html.unescape(re.sub("<.*?>", "", shown))) == expected(text)
    assert not re.search(r"(?im)^[\s-]*\[x\]", re.sub("<.*?>", "", shown))


@settings(max_examples=150)
@given(texts)
def test_discord(text):
    (post,) = as_posts(report(text)[:5], "discord")
    tokens = MarkdownIt("commonmark").enable("strikethrough").parse(post)
    inline = [child for token in tokens if token.type == "inline" for child in token.children]
    assert {t.type.split("_")[0] for t in inline} <= {"text", "strong", "em", "softbreak", "link"}
    assert {t.markup for t in inline if t.type == "link_open"} <= {"autolink"}
    assert not re.search(r"@\w|<@|<#", post)
    assert post.count("```") in (0, 2)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("See https://a.example/x_y?b=1&c#2.", "See <https://a.example/x_y?b=1&c#2>."),
        ("(https://a.example/Qi_(game)) *so*", r"(<https://a.example/Qi_(game)>) \*so\*"),
        ("https://a.example/@everyone||x", "<https://a.example/%40everyone%7C%7Cx>"),
        ("[safe](https://a.example)", r"\[safe\](<https://a.example>)"),
    ],
)
def test_an_address_in_discord_is_a_link_that_shows_where_it_leads(typed, sent):
    assert as_posts([Line(typed)], "discord") == [sent]


@settings(max_examples=150)
@given(texts)
def test_phpbb(text):
    parser = bbcode.Parser(replace_links=False, replace_cosmetic=False, newline="\n")
    parser.REPLACE_COSMETIC = ()
    (post,) = as_posts(report(text)[:4], "phpbb", full=True)
    shown = parser.format(post)
    assert set(re.findall(r"</?(\w+)", shown)) == {"strong", "em"}
    assert expected(text).startswith(squeezed(html.unescape(re.sub("<.*?>", "", shown))))
    assert not re.search(r"://|:\)|@\w", post)


@pytest.mark.parametrize("rows", [1, 30])
def test_phpbb_has_none_of_the_tags_that_it_lacks(rows):
    grid = Grid(("a", "b"), (("[/code][table]", "x" * rows),) * rows)
    blocks = [Roll("Pool", "40d10", (Wave(10, (7,) * 40),), 280, "280"), Folded("All", (grid,))]
    (post,) = as_posts([*blocks, Grid(("a",), (("b",),))], "phpbb")
    assert set(re.findall(r"\[/?(\w+)", post)) == {"b", "size", "list", "code"}
    assert post.count("[/code]") == 1


@pytest.mark.parametrize("format", ["bbcode", "phpbb"])
@pytest.mark.parametrize(
    "vote", ["[X] Flee", "☑ Plan B", "☒ Flee", "–[X] Flee", "— [✓] a", "[1] a", "[+] a", "--[75%] a", "[✘] a"]
)  # fmt: skip
def test_no_ones_text_counts_as_a_vote(vote, format):
    (post,) = as_posts([Line(f"Said:\n{vote}"), Facts((Fact(vote, "x"),))], format)
    shown = re.sub(r"(?i)\[/?(plain|b)\]|\u200b", "", post).splitlines()
    assert shown == ["Said:", f"· {vote}", f"· {vote}: x"]


@pytest.mark.parametrize(
    "text", ["a *very* b", "> quoted", "_so_", "# Big", "- item", "~~no~~", "`a`"]
)
def test_markdown_that_a_forum_would_convert_is_plain(text):
    assert as_posts([Line(text)], "bbcode") == [f"[PLAIN]{text}[/PLAIN]"]


@pytest.mark.parametrize("format", ["bbcode", "phpbb"])
def test_a_ballots_task_is_printed_as_it_is(format):
    option = "[ ][Training] Train Spear"
    assert as_posts([Line(option)], format) == [option]


@pytest.mark.parametrize("text", ["[ ][Spoiler] Tell her", "[ ][Gao] [b]Run", "a [sic] b"])
def test_a_text_with_tags_is_wrapped_once(text):
    assert as_posts([Line(text)], "bbcode") == [f"[PLAIN]{text}[/PLAIN]"]


def test_a_user_never_names_a_spoiler():
    (post,) = as_posts([Folded('x"][url', (Line("a"),))], "bbcode")
    assert post.endswith('[SPOILER="In full"]a[/SPOILER]')


def test_harmless_text_is_left_bare():
    assert as_posts([Line("Anam 20 -> 25 of 36: Mei's (fire)")], "bbcode") == [
        "Anam 20 -> 25 of 36: Mei's (fire)"
    ]


@settings(max_examples=40)
@given(
    texts,
    st.integers(1, 400),
    st.sampled_from(list(DIALECTS)),
    st.integers(500, 2000),
    st.booleans(),
)
def test_a_long_post_splits_within_the_limit_and_keeps_every_total(
    text, times, format, limit, full
):
    long = Roll("Pool", "900d10", (Wave(10, (7,) * 900),), 6300, "6300")
    rows = Grid(("n", "text"), tuple((f"row{n}", text) for n in range(60)))
    posts = as_posts(
        [*report(text * times), long, rows, Folded("Quiet", (long, rows))], format, limit, full=full
    )
    assert max(map(length, posts)) <= limit
    whole = "".join(posts)
    assert "Result: 6300" in whole
    assert all(f"row{n}" in whole for n in range(60))
    for opening, closing in (("[TABLE]", "[/TABLE]"), ("[SPOILER=", "[/SPOILER]"), ("[B]", "[/B]")):
        assert format != "bbcode" or all(p.count(opening) == p.count(closing) for p in posts)


@pytest.mark.parametrize(
    ("format", "fold"), [("bbcode", "[SPOILER"), ("markdown", "<details>"), ("discord", "||")]
)
def test_many_faces_fold(format, fold):
    (post,) = as_posts([Roll("Pool", "40d10", (Wave(10, (7,) * 40),), 280, "280")], format)
    assert post.index("280") < post.index(fold) < post.index("7 7")


@given(texts)
def test_csv(text):
    ((cell, whole, small, date),) = csv.reader(
        io.StringIO(as_csv([[text, -3, 1e-7, "1/6"]]).removeprefix("\ufeff"), newline="")
    )
    assert cell.lstrip()[0] not in "=+-@"
    assert squeezed(cell) in (squeezed(text), "'" + squeezed(text))
    assert (whole, small, date) == ("-3", "0.0000001", "'1/6")


@given(texts | st.text(min_size=1), st.integers(24, 60))
def test_terminal_and_svg(text, width):
    chart = Chart(text, (text, "b"), (Series(text, (0.5, 0.5)), Series("c", (1.0, None))))
    shown = Terminal(width).render([*report(text), chart])
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f]", shown)
    assert text.strip() not in HOSTILE or max(map(width_of, shown.splitlines())) <= width
    assert {e.tag.split("}")[1] for e in ElementTree.fromstring(charts_svg([chart])).iter()} <= {
        "svg", "style", "g", "text", "path", "rect", "title",
    }  # fmt: skip
