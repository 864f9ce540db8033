import pytest

from dantian.seat import Campaign, Play
from tests.games.seln.sheets import PARTY


@pytest.fixture
def gm(start):
    return start(PARTY)


@pytest.fixture
def player(gm):
    """Play one action from a player's own seat, and give what they are told."""

    def act(who, action, **args):
        with Campaign.open(gm.path) as campaign:
            return campaign.seat(who).request(Play(f"seln.{action}", {"who": who, **args})).json()

    return act
