"""Names as references: aliases, masks, the unmet, and what a secret action lays."""

import json

import pytest

from dantian.errors import Refused
from dantian.seat import Campaign, Play
from tests.kit import GM


@pytest.fixture
def gm(tmp_path):
    return GM.start(tmp_path, "unending")


def known(gm):
    """All that Lan Yue can read."""
    looks = ("show", "log --all", "export", "offers", "show 'Lan Yue'")
    return " ".join(gm.text(f"{look} --as Yue") for look in looks)


def test_a_thing_keeps_its_name_whoever_shares_it(gm):
    gm("add artist Pearl", "alias=the Veiled Woman")
    gm("note", "Pearl hands over a Dew Pearl.")
    gm("unending pill Yue", "Dew Pearl")
    told = known(gm)
    assert "The Veiled Woman hands over a Dew Pearl." in told
    assert "Dew the" not in told


def test_an_alias_that_begins_a_sentence_has_a_capital(gm):
    gm("add artist Orla", "alias=the ferrywoman")
    gm("note", 'Orla waves. Orla\'s boat rocks, and Orla swears. "Go!" Orla is off.')
    assert (
        "The ferrywoman waves. The ferrywoman's boat rocks, and the ferrywoman swears. "
        '"Go!" The ferrywoman is off.'
    ) in known(gm)


def test_a_rename_follows_the_person_and_not_her_bell(gm):
    gm("add artist Copper")
    gm("set Yue", "inventory+=Copper Bell")
    gm("note", "Copper rings the Copper Bell.")
    gm("set Copper name=Tin")
    assert "Tin rings the Copper Bell." in known(gm)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Mo Yan", "MO YAN bows"),
        ("Mo Yan", "_mo  yan_ bows"),
        ("林月", "林月走进了房间"),
        ("O'Neil", "O’Neil bows"),
        ("Zoë Tan", "Zoe Tan bows"),
    ],
)
def test_an_alias_holds_however_the_name_is_written(gm, name, text):
    gm("add artist", name, "alias=Stranger")
    assert "Players read: " in gm.text("note", text)
    (line,) = gm("log -n 1 --as Yue")["entries"][0]["lines"]
    assert line.strip("_").startswith("Stranger")


def test_each_spelling_of_a_name_in_one_note_is_linked(gm):
    gm("add artist Moth alias=Stranger")
    gm("note", "Moth calls out: MOTH!")
    assert "Stranger calls out: Stranger!" in known(gm)


def test_an_ordinary_word_is_left_and_a_link_can_be_undone(gm):
    gm("add artist Will alias=Stranger")
    gm("note", "She will ask Will. \\Will he come?")
    assert "She will ask Stranger. Will he come?" in known(gm)


def test_an_effect_against_someone_follows_their_alias_and_their_rename(gm):
    gm("add artist", "Mo Yan", "alias=Stranger")
    gm("effect Yue Grudge", "+2 dice against Mo Yan")
    assert "Mo Yan" not in known(gm)
    gm("set", "Mo Yan", "name=Mo Yin")
    assert gm.show("Yue")["ongoing"][0]["effects"] == ["+2 dice against Mo Yin"]


def test_a_part_of_a_secret_name_is_put_to_the_gm_once(gm, tmp_path):
    gm("add artist", "Mo Yanting", "alias=Stranger")
    gm("note", "Yanting smiles.")
    assert "Yanting smiles." in gm.refused("post")
    assert "Yanting" in gm.text("post --draft --yes")
    gm("post")
    (chapter := tmp_path / "chapter.txt").write_text("Then MO YANTING left.")
    assert "MO YANTING" in gm.refused("post --into", chapter)


def test_what_was_posted_keeps_its_name(gm):
    gm("add artist Mo")
    gm("note", "Mo pours the tea.")
    gm("post")
    gm("set Mo alias=Stranger")
    gm("note", "Mo draws a blade.")
    gm("post")
    gm("remove Mo alias")
    assert "Mo pours the tea." in (told := known(gm))
    assert "Stranger draws a blade." in told


def test_a_relationship_keeps_the_name_that_the_hero_knew(gm):
    gm("set", "Gu Wen", "alias=Stranger")
    assert "Gu Wen" in gm.show("Yue", "--as", "Yue")["relationships"]
    assert "Stranger" not in gm.text("show Yue --as Yue")


def test_a_mask_is_a_second_face_until_it_is_revealed(gm):
    gm("mask Gu", "The Grey Heron")
    assert "Grey Heron" not in known(gm)
    gm("unending fight Yue Gu")
    fight = gm.text("log -n 1 --as Yue") + json.dumps(gm("show fight --as Yue"))
    assert "Grey Heron" in fight
    assert "Gu Wen" not in fight
    assert "still in the fight" in gm.refused("mask Gu --off")
    gm("unending stop")
    gm("mask Gu --off")
    with Campaign.open(gm.path) as campaign:
        cast = {each.name: each.id for each in campaign.seat("Yue").roster()}
    assert cast["Gu Wen"] != cast["The Grey Heron"]
    assert "The Grey Heron is Gu Wen." in gm.text("mask Gu --reveal")
    assert "Grey Heron" not in gm.text("show --as Yue")


def test_a_player_acts_on_the_face_and_cannot_find_its_wearer(tmp_path):
    gm = GM.start(tmp_path, "qi")
    hero, foe = (
        next(c["name"] for c in gm("show")["cultivators"] if c["player"] is p)
        for p in (True, False)
    )
    gm("mask", foe, "Veiled One")
    gm("note", f"{foe} steps out.")
    with Campaign.open(gm.path) as campaign:
        seat = campaign.seat(hero)
        attack = next(
            offer for offer in seat.offers("Veiled One").offers if "attack" in offer.action
        )
        by_name = {
            key: foe if str(held).startswith("id:m") else held for key, held in attack.args.items()
        }
        with pytest.raises(Refused, match="not here"):
            seat.request(Play(attack.action, by_name))
        told = json.dumps(seat.request(Play(attack.action, attack.args)).json())
    assert "Veiled One" in told
    assert foe not in told


def test_an_imported_foe_and_what_only_she_holds_are_unmet_until_shown(gm, tmp_path):
    roster = tmp_path / "foes.csv"
    roster.write_text(
        "Name,Anam,Techniques\n"
        'Ash Twin,4,"Soot Lash (Warrior 3, Fire 20, 1 anam, phase 1/4)"\n'
        "Elder Moth,1,\nOld Tern,1,\n"
    )
    gm("import", roster)
    assert not any(name in known(gm) for name in ("Ash Twin", "Soot Lash", "Moth", "Tern"))
    gm("unending fight Yue", "Ash Twin")
    assert "Ash Twin" in (told := known(gm))
    assert "Soot Lash" not in told
    gm("unending clash Reed Soot --totals 1,1")
    gm("meet Tern")
    told = gm.text("show --as Yue")
    assert ("Soot Lash" in told, "Tern" in told, "Moth" in told) == (True, True, False)
    gm("undo")
    assert "Tern" not in gm.text("show --as Yue")


def test_what_a_secret_action_lays_counts_and_is_never_named(gm):
    gm("effect Yue Poison", "-2 dice on Survival for 2 weeks", "--secret")
    gm("scene ambush --secret --for", "1 week")
    gm("unending trait gain Yue Cursed --secret")
    assert gm("unending check Yue Survival --seed 1")["rolls"][0]["notation"] == "5d10s7"
    for _ in range(2):
        gm("unending week")
        told = (known(gm) + gm.text("post --draft --full")).lower()
        assert not any(word in told for word in ("poison", "ambush", "cursed"))
    gm("effect Yue Poison", "-1 die")
    assert "Poison" in known(gm)


def test_secrets_leave_no_gap_in_numbers(gm):
    gm("copies Gu 2 --secret")
    gm("copies", "Gu Wen", "1")
    assert "Gu Wen 2" in gm.text("show --as Yue")
    for word in ("One", "Two", "Three"):
        last = gm("note", word)["entry"]
    gm(f"amend {last - 1} --secret")
    numbers = [entry["entry"] for entry in gm("log --all --as Yue")["entries"]]
    assert numbers == [1, 2, 3]


def test_a_secret_whisper_arrives(gm):
    gm("note Psst --to Yue --secret")
    assert "Psst" in gm.text("log --as Yue")
    assert "Psst" not in gm.text("post --draft")


def test_what_is_written_on_a_sheet_is_of_the_one_whom_players_know(gm):
    gm("mask Gu Stork")
    gm("effect Yue Spite", "+2 dice against Gu Wen")
    gm("copies", "Gu Wen", "1")
    assert "Stork" not in known(gm)
    assert "Two characters" in gm.refused("add artist Stork")


def test_an_effect_against_the_wearer_does_not_count_against_the_mask(tmp_path):
    gm = GM.start(tmp_path, "plain")
    gm("effect Asha Spite", "+1 against Reed Wight")
    gm("mask Wight Stork")
    gm("effect Asha Wary", "+2 against Stork")
    strike = "play Strike Asha --against Wight --dice 3,3"
    assert gm.result(strike)["total"] == 3 + 3 + 1 + 2  # Her iron is 1.
    gm("mask Wight --off")
    assert gm.result(strike)["total"] == 3 + 3 + 1 + 1


def test_someone_known_only_in_a_mask_has_no_other_name(gm):
    gm("add artist Moth unmet=true")
    gm("mask Moth Stork")
    gm("effect Yue Fear", "-1 die against Moth")
    gm("set Yue relationships.Moth=1")
    gm("mask Moth --off")
    gm("set Yue money+=1")
    assert "Moth" not in known(gm)
    assert gm.show("Yue", "--as", "Yue")["relationships"]["Stork"] == 1


def test_a_thing_does_not_make_its_namesake_known(gm):
    gm("add artist Pearl unmet=true")
    gm("unending pill Yue", "Dew Pearl")
    assert gm.show("Pearl")["unmet"]


def test_secret_counters_tags_and_particulars_are_unseen(gm):
    gm("set Yue counters.doom=3 about.Fate=grim tags+=cursed --secret")
    gm("set Yue counters.doom+=1 tags+=tall")
    told = known(gm)
    assert "tall" in told
    assert not any(word in told for word in ("doom", "grim", "cursed"))


def test_the_name_of_a_secret_effect_is_put_to_the_gm(gm):
    gm("effect Yue Nightshade", "-1 die", "--secret")
    gm("note", "The Nightshade works on.")
    assert "a secret of Lan Yue" in gm.refused("post")


def test_an_amended_note_decides_who_is_met(gm):
    gm("add artist Moth unmet=true")
    gm("roll 1d6")
    gm("amend --note", "Moth watches.")
    assert not gm.show("Moth").get("unmet")
    gm("amend --note", "No one watches.")
    assert "Moth" not in known(gm)


def test_an_amended_note_keeps_the_faces_and_names_of_its_day(gm):
    gm("add artist Mo")
    bare = gm("roll 1d6 --note", "Gu Wen pours te")["entry"]
    gm("mask Gu Stork")
    gm(f"amend {bare} --note", "Gu Wen pours tea")
    masked = gm("roll 1d6 --note", "Gu Wen strkes")["entry"]
    gm("mask Gu --off")
    gm(f"amend {masked} --note", "Gu Wen strikes")
    renamed = gm("roll 1d6 --note", "Mo bws")["entry"]
    gm("set Mo name=Yan alias=Stranger")
    gm(f"amend {renamed} --note", "Mo bows")
    told = known(gm)
    assert all(note in told for note in ("Gu Wen pours tea", "Stork strikes", "Stranger bows"))


def test_a_name_in_a_moves_outcome_follows_its_alias(tmp_path):
    gm = GM.start(tmp_path, "plain")
    gm("set Wight alias=Shape")
    gm("add move Knock", 'outcomes=[{say="The Reed Wight knocks.", do=["xp += 1"]}]')
    with Campaign.open(gm.path) as campaign:
        view = campaign.seat("Asha").request(Play("play", {"move": "Knock", "character": "Asha"}))
    assert "The Shape knocks." in json.dumps(view.json())


def test_a_word_of_the_rules_is_not_a_strangers_name(tmp_path):
    gm = GM.start(tmp_path, "plain")
    gm("set Wight alias=Shape")
    gm("set Wight name=Total")
    gm("add character Week unmet=true")
    gm("play Strike Asha --against Total --dice 3,3")
    gm("plain week")
    told = gm.text("log --as Asha") + gm.text("show --as Asha")
    assert "Strike against Shape" in told
    assert "Total 7 against 9" in told
    assert gm.show("characters:Week")["unmet"]


def test_the_log_does_not_name_someone_who_has_become_unmet(gm):
    gm("add artist Moth")
    gm("set Moth unmet=true")
    assert "Moth" not in known(gm)
    gm("remove Moth")
    assert "Moth" not in known(gm)


def test_a_stranger_who_is_removed_before_a_post_keeps_the_alias(gm):
    gm("add artist Moth alias=Stranger")
    gm("note", "Moth bows.")
    gm("remove Moth")
    gm("post")
    assert "Stranger bows." in (told := known(gm))
    assert "Moth" not in told


def test_two_words_of_a_longer_name_take_its_alias_and_one_is_put_to_the_gm(gm):
    gm("add artist", "Elder Mo Yan", "alias=the Ferryman")
    gm("note", "Mo Yan bows.")
    assert "he Ferryman bows." in known(gm)
    assert 'Players read "Yan", which may give away Elder Mo Yan.' in gm.text("note", "Yan bows.")


def test_a_name_in_small_letters_meets_no_one_and_the_gm_is_told_who_is_met(gm):
    gm("add artist", "Marsh Wolf", "unmet=true")
    gm("note", "A marsh wolf howls.")
    assert gm.show("Marsh Wolf")["unmet"]
    assert "Players now know of Marsh Wolf." in gm.text("note", "The Marsh Wolf howls.")


def test_a_line_that_ties_a_mask_to_its_wearer_is_put_to_the_gm(gm):
    gm("add artist", "Mo Yan")
    gm("mask", "Mo Yan", "Grey Heron")
    gm("note", "The Grey Heron has Yan's limp.")
    assert "in one line with the mask of Grey Heron" in str(gm.refused("post"))


@pytest.mark.parametrize("unmet", ["true", "false"])
def test_a_masked_fighters_technique_is_put_to_the_gm_once(gm, unmet):
    gm("remove Yue", "techniques.Still Pond Mirror")
    gm("post")
    gm("set", "Gu Wen", f"unmet={unmet}")
    gm("mask", "Gu Wen", "Grey Heron")
    gm(
        "unending duel Yue",
        "Gu Wen",
        "--rounds=1",
        "--seed=1",
        "--tactic",
        "Gu Wen: Still Pond Mirror",
    )
    told = '"Still Pond Mirror" may name Gu Wen, who has it under the mask of Grey Heron.'
    assert str(gm.refused("post")).count(told) == 1


def test_a_mask_comes_off_unseen_once_the_fight_is_over(gm):
    gm("add artist", "Mo Yan")
    gm("mask", "Mo Yan", "Grey Heron")
    gm("unending fight Yue", "Mo Yan")
    assert "still in the fight" in str(gm.refused("mask --off", "Mo Yan"))
    gm("unending yield", "Mo Yan")
    gm("mask --off", "Mo Yan")
    assert "Mo Yan" not in gm.text("unending status --as Yue").replace("Mo Yan:", "")


def test_a_ballot_keeps_the_name_of_someone_yet_to_be_met(gm, written):
    gm("add artist", "Gao Feng", "unmet=true")
    ballot = written("[ ] Talk Gao Feng down\n[ ] Run", "ballot.txt")
    assert "Talk Gao Feng down" in gm.text("ballot --format markdown", ballot)


def test_a_true_name_on_a_pasted_page_is_put_to_the_gm(gm, written):
    gm(
        "import",
        written("Name: The Red Mask\nTrue name: Teng Huan (secret)\nStrength: 3", "foe.txt"),
    )
    gm("meet", "The Red Mask")
    gm("note", "Teng Huan had gone by then.")
    assert "the true name of The Red Mask" in gm.refused("post")
