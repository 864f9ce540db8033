from pathlib import Path

import pytest


@pytest.fixture
def gm(start):
    return start(Path(__file__).with_name("sect.toml"))
