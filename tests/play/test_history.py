"""Undo, redo and amendments."""

import csv
import io
import json

from tests.sheets import ATTACK, CYCLE

MORE = "--modifier Incense=+2"


def statuses(gm):
    return [entry["status"] for entry in gm("log")["entries"]]


def test_undone_entries_stay_in_the_log(quest):
    assert "nothing to undo" in quest.refused("undo")
    quest(f"{CYCLE} --totals 1")
    quest(f"{CYCLE} --totals 2")
    quest("undo")
    quest("undo")
    quest("redo")
    assert (statuses(quest), quest.show("Mei")["anam"]) == (["live", "undone"], 11)
    quest(f"{CYCLE} --totals 4")
    assert "nothing to redo" in quest.refused("redo")
    assert (statuses(quest), quest.show("Mei")["anam"]) == (["live", "undone", "live"], 15)


def test_undo_puts_a_removed_sheet_back_in_its_place(quest):
    before = quest.text("export")
    quest("remove Mei")
    quest("add wonder Well aspects=water rating=3")
    quest("undo")
    quest("undo")
    assert quest.text("export") == before


def test_amending_keeps_faces_and_draws_only_what_is_missing(quest):
    quest(f"{CYCLE} --dice 10,7,2,3,8")
    (roll,) = quest(f"amend {MORE} --seed 1")["rolls"]
    assert (roll["notation"], roll["faces"][:4], roll["faces"][6]) == ("6d10s6", [10, 7, 2, 3], 8)
    assert statuses(quest) == ["amended", "live"]


def test_the_missing_dice_can_be_typed(quest):
    quest(f"{CYCLE} --dice 6,7,2,3")
    assert quest(f"amend {MORE} --dice 8,9")["rolls"][0]["faces"] == [6, 7, 2, 3, 8, 9]


def test_dropped_dice_are_shown_and_come_back(quest):
    quest(f"{CYCLE} {MORE} --dice 6,7,2,3,8,9")
    amended = quest("amend --without modifier")
    assert (amended["rolls"][0]["dropped"], amended["result"]["successes"]) == ([8, 9], 2)
    assert quest(f"amend {MORE}")["rolls"][0]["faces"] == [6, 7, 2, 3, 8, 9]


def test_a_mistyped_roll_can_be_typed_again(quest):
    quest(f"{CYCLE} --totals 2")
    assert "typed as a total" in quest.refused(f"amend {MORE}")
    amended = quest("amend --totals 5")
    assert (amended["dropped"][0]["value"], quest.show("Mei")["anam"]) == (2, 15)


def test_an_earlier_entry_is_amended_and_later_ones_rerun(quest):
    quest(f"{CYCLE} --dice 6,7,2,3")
    quest(f"{CYCLE} --dice 9,9,9,2")
    before = quest.text("export")
    amended = quest("amend 1 --modifier Incense=x2")
    assert amended["rerun"][0]["rolls"][0]["faces"] == [9, 9, 9, 2]
    assert {"who": "Mei", "field": "anam", "before": 15, "after": 17} in amended["differences"]
    quest("undo")
    assert (quest.text("export"), statuses(quest)) == (before, ["live", "live", "undone", "undone"])
    quest("redo")
    quest("amend 1 --modifier Incense=x3")
    assert quest.show("Mei")["anam"] == 19


def test_a_later_entry_that_no_longer_fits_is_named(quest):
    quest(f"{CYCLE} --totals 2")
    quest("unending fight Mei Ruan")
    quest("unending clash Crane Crane --totals 1,1")
    assert "Entry 3" in quest.refused("amend 1 --totals 1")


def test_an_amendment_can_be_tried(quest):
    quest(f"{CYCLE} --totals 2")
    assert quest.result("amend --totals 5 --what-if")["anam"] == 5
    assert (statuses(quest), quest.show("Mei")["anam"]) == (["live"], 12)


def test_one_line_of_a_script_is_amended(quest, written):
    quest("run", written(f"{CYCLE} --totals 1\n{CYCLE} --totals 2"))
    assert "--line" in quest.refused("amend --totals 3")
    quest("amend --line 2 --totals 6")
    assert quest.show("Mei")["anam"] == 17


def test_amending_after_an_answer_keeps_the_answer(vault):
    vault.pending(f"{ATTACK} --dice 5,2")
    vault("answer none")
    assert vault.result("amend --dice 5,5")["damage"] == 4


def test_the_log_as_csv_and_json_lines(quest):
    quest(f"{CYCLE} --dice 6,7,2,3 --note =1+1")
    quest("roll 1d6 --secret")
    row, _ = csv.DictReader(io.StringIO(quest.text("log --format csv")))
    assert (row["value"], row["note"], row["dice"]) == ("2", "'=1+1", "typed")
    (line,) = quest.text("log --format jsonl --as Mei").splitlines()
    assert json.loads(line)["result"]["anam"] == 2
    assert [entry["entry"] for entry in quest("log --from 2")["entries"]] == [2]


def test_dice_added_after_a_reveal_are_not_passed_off_as_sealed(quest):
    quest("seal")
    quest("seal --phrase", "the players' words")
    rolled = quest("roll 3d6")["entry"]
    quest("reveal --yes")
    assert "sealed 1-3, the rest unsealed" in quest.text(f"amend {rolled} 5d6")


def test_a_refused_amendment_says_what_it_would_amend(quest, tmp_path):
    (script := tmp_path / "week.txt").write_text("roll 1d4\nnote Rain\n")
    quest("run", str(script))
    assert "lines 1 (1d4) and 2 (Note)" in quest.refused("amend --note x")
    assert 'You are amending "note"' in quest.refused("amend --line 2 --modifier +1")
