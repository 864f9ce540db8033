import pytest

from tests.games.seln.sheets import PARTY


@pytest.fixture
def gm(start):
    return start(PARTY)
