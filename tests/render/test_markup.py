"""A post's markup as HTML."""

from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from dantian.engine import Grid, Line
from dantian.engine.blocks import Folded
from dantian.render.markup import as_page
from dantian.render.posts import as_markup

FORMATS = ["bbcode", "phpbb", "markdown", "discord"]
PIECES = [
    *("[b]", "[/b]", "[url=", "[url]", "[/url]", "[img]", "[/img]", "[spoiler=", "[/plain]", "]"),
    *('"', "'", "<script>", "<img src=x onerror=y>", "javascript:x", "https://a.example/", " a=b"),
    *("<details><summary>", "</summary>", "</details>", "![", "](", ")", "*", "\n", "\n\n", "&lt;"),
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("format", ["bbcode", "markdown"])
@given(texts)
def test_a_chapter_runs_nothing_and_fetches_nothing(format, text):
    for tag, attributes in Parsed(as_page(text, format)).tags:
        assert tag not in ("script", "img")
        assert set(attributes) <= {"href", "rel", "title"}
        assert attributes.get("href", "https:").startswith("https:")


@pytest.mark.parametrize("format", FORMATS)
@given(texts)
def test_the_preview_of_a_players_words_is_those_words(format, text):
    line = Line(f"a {' '.join(text.split())} z", item=True)
    page = Parsed(as_page(as_markup([line], format), format))
    links = ["a"] * (len(page.tags) - 2) if format == "discord" and "https:" in text else []
    assert [tag for tag, _ in page.tags] == ["ul", "li", *links]
    assert page.text.replace("\u200b", "").strip() == line.text


@pytest.mark.parametrize("format", ["bbcode", "markdown"])
def test_a_table_in_a_spoiler(format):
    post = as_markup([Folded("Skills", (Grid(("Skill",), (("Sword",),)),))], format)
    tags = [tag for tag, _ in Parsed(as_page(post, format)).tags if tag not in ("thead", "tbody")]
    assert tags == ["details", "summary", "table", "tr", "th", "tr", "td"]


def test_a_spoilers_title_may_have_an_apostrophe():
    page = as_page("[SPOILER=Yue's sheet]It's here[/SPOILER]", "bbcode")
    assert Parsed(page).text == "Yue's sheetIt's here"
