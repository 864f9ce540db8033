"""Every page of the table. Both hosts serve these, and a page need not know which it is on."""

from dantian.web import refining
from dantian.web.pages import (
    actions,
    campaign,
    dice,
    log,
    moves,
    plans,
    posts,
    review,
    search,
    sheets,
    start,
    table,
    vote,
    words,
)

_PAGES = (
    table,
    actions,
    search,
    sheets,
    moves,
    log,
    dice,
    plans,
    posts,
    vote,
    campaign,
    review,
    start,
    words,
)

ROUTES = [route for page in (*_PAGES, refining) for route in page.ROUTES]
