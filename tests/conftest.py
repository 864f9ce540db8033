import os
import random

import pytest
from hypothesis import HealthCheck, settings

from tests.kit import GM
from tests.sheets import QUEST, VAULT

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _alone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DANTIAN_CAMPAIGN", raising=False)


@pytest.fixture(autouse=True)
def _no_luck(request, monkeypatch):
    """A test gets the same dice, seals and simulations on every run. TEST_SEED gives it others."""
    fixed = random.Random(request.node.nodeid + os.environ.get("TEST_SEED", "")).randbytes
    monkeypatch.setattr(os, "urandom", fixed)
    monkeypatch.setattr(random, "_urandom", fixed)  # What `secrets` and `SystemRandom` call.


@pytest.fixture
def start(tmp_path):
    """Start a campaign from a game's id, a path or the text of some sheets."""
    return lambda sheets: GM.start(tmp_path, sheets)


@pytest.fixture
def bare():
    """A GM with no campaign."""
    return GM()


@pytest.fixture
def quest(start):
    return start(QUEST)


@pytest.fixture
def vault(start):
    return start(VAULT)


@pytest.fixture
def written(tmp_path):
    """Write a file, and give its path."""

    def write(content, name="script.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write
