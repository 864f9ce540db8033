"""Finding entries, and never by a secret."""

import pytest

from dantian.seat import Campaign, Script, Undo
from tests.sheets import CYCLE, QUEST


@pytest.fixture(autouse=True, params=[1, 3])
def batch(request, monkeypatch):
    """Every entry is in the index, or only the older ones."""
    monkeypatch.setattr("dantian.store.search._BATCH", request.param)


def play(*lines, sheets=QUEST):
    campaign = Campaign.create(None, sheets)
    for line in lines:
        campaign.seat().request(Undo() if line == "undo" else Script(line, seed=1))
    return campaign


def found(seat, text, **how):
    return [entry.entry for entry in seat.log(search=text, **how).entries]


def test_by_words_and_by_who():
    gm = play(CYCLE, 'note "A café in 梅山."', "set Ruan money=3", "unending pill Mei Dew").seat()
    assert found(gm, "mei") == [1, 4]
    assert found(gm, "SPRI, Mei") == [1]
    assert found(gm, "cafe") == found(gm, "梅") == [2]
    assert found(gm, "ruan money") == [3]
    assert found(gm, 'ring OR "*') == []
    assert found(gm, "mei", count=1) == found(gm, "mei", first=2) == [4]


def test_a_search_follows_a_rename_and_an_amendment(quest):
    quest(CYCLE)
    quest("roll 1d6 --note Wrong")
    quest("set Mei name Lin")
    quest("amend 2 --note Right")

    def titles(words):
        return [entry["title"] for entry in quest("log --as Lin --search", words)["entries"]]

    assert titles("lin cycles") == ["Lin cycles at Spring"]
    assert (len(titles("right")), titles("wrong"), titles("mei cycles")) == (1, [], [])
    assert quest("log --search 'lin cycles'")["entries"][0]["entry"] == 1
    assert "words" in quest.refused("log --search ?")


def twin(name, word):
    return play(
        f'add artist "{name}" alias=Stranger',
        f'unending relationship Mei "{name}" +1',
        f"note {word}",
        "undo",
        f"roll 1d6 --secret --note {word}",
        f"note {word} --to Ruan",
        f"add artist {word}smith",
        f"unending relationship Mei {word}smith +1",
        f"set {word}smith hidden=true",
        f"set Mei notes={word}",
        "note Dawn",
    )


@pytest.mark.parametrize("who", [None, "Mei"])
def test_secrets_change_no_search(who):
    twins = twin("Prince Aldric", "poison"), twin("Old Dame", "dice")
    seats = [campaign.seat(who) if who else campaign.reader() for campaign in twins]
    for text in ("aldric", "poison", "dice", "dame", "mei", "stranger", "someone", *"pdos"):
        first, second = (seat.log(search=text).blocks() for seat in seats)
        assert first == second
    assert found(seats[0], "stranger mei")
    assert not found(seats[0], "poison")
    assert len(found(twins[0].seat(), "poison")) == 7
