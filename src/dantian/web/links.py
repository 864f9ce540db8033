"""The links of the web table. Each token stands for the GM or for one player's character."""

import secrets

from dantian.campaign.campaign import Campaign
from dantian.campaign.seat import GM_SEAT, Seat, characters_named, players, viewer_of

GM_LINK = ""


def new_token() -> str:
    return secrets.token_urlsafe(24)


def links(campaign: Campaign) -> dict[str, str]:
    """Each seat's token, the GM's first. A seat that has none yet is given one."""
    store = campaign.store
    with store.writing(counted=False):
        seats = [GM_LINK, *players(campaign.world()).names]
        tokens = dict(store.db.execute("SELECT seat, token FROM links"))
        for seat in tokens.keys() - seats:
            store.db.execute("DELETE FROM links WHERE seat = ?", (seat,))
        for seat in seats:
            if seat not in tokens:
                tokens[seat] = relink(campaign, seat)
    return {seat: tokens[seat] for seat in seats}


def relink(campaign: Campaign, seat: str, token: str | None = None) -> str:
    """Give a seat a new token, which revokes its old one."""
    token = token or new_token()
    with campaign.store.writing():
        campaign.store.db.execute("INSERT OR REPLACE INTO links VALUES (?, ?)", (token, seat))
    return token


def seat_for(campaign: Campaign, token: str) -> Seat | None:
    with campaign.store.reading():
        rows = campaign.store.db.execute("SELECT token, seat FROM links").fetchall()
    name = next((s for t, s in rows if secrets.compare_digest(t.encode(), token.encode())), None)
    if name is None or name == GM_LINK:
        return None if name is None else GM_SEAT
    world = campaign.world()
    playing = [sheet for sheet in characters_named(world, name) if sheet.player]
    return Seat(viewer_of(world, playing), player=True) if playing else None
