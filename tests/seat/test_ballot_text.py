from dantian.seat import Campaign

BALLOT = "# Ruan is the spy\n[ ] Sneak (blind)\n    unending check Mei Stealth --secret\n"


def test_a_ballot_is_kept_as_typed_for_the_gm_alone(quest):
    with Campaign.open(quest.path) as campaign:
        voting = campaign.seat().voting
        assert voting.typed() == ""
        voting.open(BALLOT)
        assert voting.typed() == BALLOT
    assert "spy" not in quest.text("export --as Mei") + quest.text("ballot --again --format bbcode")


def test_its_text_follows_a_rename(quest):
    with Campaign.open(quest.path) as campaign:
        campaign.seat().voting.open(BALLOT)
        quest("set Mei name=Lian")
        assert campaign.seat().voting.typed() == BALLOT.replace("Mei", "Lian")
