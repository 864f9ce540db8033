"""How the quest and its players word a front page, for reading one that is pasted."""

import re
from typing import Final

from dantian.engine import Word
from dantian.engine.schema.shapes import fields_of, trusting
from dantian.errors import Invalid, Refused
from dantian.games.unending.sheets.belongings import Attack
from dantian.games.unending.terms import BEATS, RELATIONSHIPS
from dantian.names import fold
from dantian.reading.wording import Assumed, Facts, Wording

_TYPES = "|".join((*BEATS, "cycling", "traveller", "traveler"))
_REFILLS = "(refill|refills|recharge|recharges|resets)"
_LEFT_OF = "(remain|remains|left|remaining)? (out? of|on)"
_GRADE = "tier | rank | quality | g"
_ASPECTS = "aspect | element | elements"
_GRADED = re.compile(r"\b(?:grade|tier) (\d{1,3})\b")
_PLAIN_ASPECTS = re.compile(
    r"\b(fire|water|earth|air|wood|steel|metal|light|shadow|life|death|ice|wind|lightning)\b"
)
_LIMITS = {"threshold", "cap", "capacity", "limit", "max", "total"}
_USUAL_SKILLS = {
    "strength": "athletics axe bite brawl brawling claws climbing club hammer swimming wrestling",
    "constitution": "endurance stamina",
    "dexterity": "acrobatics archery dagger dodge knives riding saber spear staff stealth sword "
    "swordplay swordsmanship",
    "intelligence": "alchemy history lore medicine poison poisons scholarship strategy tactics",
    "resolve": "cycling meditation",
    "wits": "awareness gambling investigation perception survival tracking",
    "charisma": "command deception haggling intimidation leadership oratory persuasion",
    "empathy": "etiquette insight",
}
"""Guesses, for a skill that is written with no attribute. The rules have no such list."""


def _attribute(skill: Facts) -> Assumed:
    name = skill["name"]
    for attribute, names in _USUAL_SKILLS.items():
        if fold(name) in names.split():
            why = f"No attribute is given, so {attribute.title()} is assumed from its name."
            return Assumed(attribute, why)
    raise Invalid(f'No attribute is given. Name one, as in "{name} (Wits)".')


def _phase(study: Facts) -> Assumed | None:
    """One that is being paid for may well be only begun."""
    why = "No phase reached is given, so 1 is assumed: the first at which it can be used."
    return None if study.get("paid") else Assumed(1, why)


def _grade_in(name: str) -> Facts:
    return {"grade": found[1]} if (found := _GRADED.search(fold(name))) else {}


def _pill_in(name: str) -> Facts:
    """As in "Grade 2 Water Pill". A name with no grade is only a name."""
    grade, aspects = _grade_in(name), _PLAIN_ASPECTS.findall(fold(name))
    return grade | {"aspect": aspects[0]} if grade and len(aspects) == 1 else grade


def _anam(facts: Facts) -> Facts:
    """As in "14/21 (9 Water, 5 unaspected)"."""
    if (parts := facts.pop("parts", None)) is None:
        return facts
    if not isinstance(whole := facts.get("value"), str) or _LIMITS & parts.keys():
        raise Invalid("It could not be read as an amount of anam, and its aspects.")
    if (total := sum(map(int, parts.values()))) != int(whole):
        raise Invalid(f"Its aspects add up to {total}, and not {whole}.")
    return facts | {"value": parts}


def _skill(facts: Facts) -> Facts:
    """The fraction in "Spade 18 (4/19)" is progress. In "Spade 18/25" it is a level and its cap."""
    keys = ("progress", "next_level") if "level" in facts else ("level", "cap")
    meant = dict(zip(("figure", "out of"), keys, strict=True))
    return {meant.get(key, key): held for key, held in facts.items()}


def _boxes(facts: Facts) -> Facts:
    """Boxes may be counted as those that are left."""
    if facts.pop("left", False):
        if "max filled" not in facts:
            raise Invalid("It does not say how many boxes there are in all.")
        facts["filled"] = str(int(facts["max filled"]) - int(facts["filled"]))
    return facts


def _study(facts: Facts) -> Facts:
    aspects, phase = facts.get("aspects", {}), int(facts.get("phase", 0))
    if "paid in all" in facts and len(aspects) == 1:
        facts["paid"] = dict.fromkeys(aspects, facts.pop("paid in all"))
        facts["due"] = dict.fromkeys(aspects, facts.pop("due in all"))
    if facts.get("due") and (not aspects or facts["due"].items() <= aspects.items()):
        del facts["due"]
    if facts.pop("integrated", False) and "phases" in facts:
        facts.setdefault("phase", facts["phases"])
        phase = int(facts["phase"])
    # Past the first phase, the aspects that are posted are those of the phase reached.
    if phase > 1 and aspects:
        facts["own.aspects"] = aspects
    return _technique(facts)


def _technique(facts: Facts) -> Facts:
    """What is said of a technique that is never rolled holds all the time."""
    words = facts.get("description", "")
    _, marked, passive = words.partition("Passive: ")
    always = facts.get("cost") == "passive" and re.search(r"\d", words)
    if "passive" not in facts and (marked or always):
        facts["passive"] = [passive or words]
    return facts


def _scoring(facts: Facts, key: str) -> Facts:
    """The 7 of "18d10s7" is grade 3."""
    if "target" in facts and facts.get(key) in (None, str(10 - int(facts["target"]))):
        facts[key] = 10 - int(facts.pop("target"))
    return facts


def _charm(facts: Facts) -> Facts:
    if pool := facts.pop("pool", None):
        facts.setdefault("attack.dice", sum(map(int, pool.values())))
        facts["attack.aspects"] = list(pool)
    facts = _scoring(facts, "attack.grade")
    if not {"attack.dice", "attack.grade"} <= facts.keys():
        # With no pool it is no attack, and those words are only a remark.
        return {key.replace("attack.", "of no attack "): fact for key, fact in facts.items()}
    return facts


_CHARM = Wording(
    labels={
        "cost | costs | anam cost": "attack.cost",
        "type": "attack.type",
        "grade": "attack.grade",
        "aspect | aspects": "pool",
        "uses": "charges",
    },
    forms={
        "(attack|pool|dice|roll|rolls)? :? {attack.dice} d 10 s {target}": {},
        "{attack.type} charm {attack.grade}": {},
        "{attack.type} {attack.grade}": {},
        "for? {attack.cost} anam": {},
        "{charges} (charge|charges) " + _LEFT_OF + " {max_charges}": {},
        "(equipped|worn|in use)": {"stowed": False},
        "(unequipped|stored|stashed|in storage|not currently? (equipped|worn)|put away)": {
            "stowed": True
        },
        f"{_REFILLS} (weekly|each week|every week|per week)": {"refills": "week"},
        f"{_REFILLS} (each|every|per|after each|after a) fight": {"refills": "fight"},
        f"{_REFILLS} (for|at|costs|:)? {{recharge}} anam (each|per charge)?": {},
    },
    words={"attack.type": _TYPES},
    extra={"pool": dict[Word, int]},
    bare=("pool",),
    filler="charm | attack | anam | (per|a|for each) use | each | left | remaining"
    " | asking | costing",
    finish=_charm,
)
TECHNIQUE: Final = {
    "": Wording(
        labels={
            _GRADE: "grade",
            _ASPECTS: "aspects",
            "requirement | requirements | req | need | needs": "requires",
            "prerequisite | prerequisites": "requires",
            "anam cost": "cost",
            "ongoing": "upkeep",
        },
        forms={
            "{type} technique {grade}": {},
            "{type} technique": {},
            "{type} {grade}": {},
            "{cost} anam": {},
            "(per|a|each|/) {upkeep_per}": {},
            "(free|no cost)": {"cost": "0"},
        },
        words={"type": _TYPES, "cost": "passive"},
        bare=("requires",),
        filler="anam | technique | per use",
        finish=_technique,
    )
}
WONDER: Final = {
    "": Wording(labels={_ASPECTS: "aspects"}, filler="aspected | natural? wonder | anam")
}
ARTIST: Final = {
    "": Wording(
        labels={
            "attunement | attunements | attuned (aspect|aspects|to)": "attuned",
            "core (aspect|aspects)? | aspect | aspects": "attuned",
            "spirit stones | stones | wealth | funds | cash | coin | coins": "money",
            "(mundane|crafting|mundane crafting) supplies": "supplies",
            "(medicine|medicines|elixir|elixirs|consumables) | spirit pills": "pills",
            "(crafting|spirit|spiritual) materials | reagents | ingredients": "materials",
            "relations | bonds | social links": "relationships",
            "stress (boxes|track|tracks)": "stress",
            "(equipped|worn) charms": "charms",
            "(stowed|stored|unequipped|spare) charms": "charms stowed=yes",
            "cultivation step | step on the path": "step",
            "anam pool": "anam",
            "injuries": "traits",
            "techs | tech": "techniques",
        },
        forms={"teacher step?": {"step": "Teacher"}},
        words={"step": "servant | farmer | soldier | merchant"},
        filler="step",
    ),
    "stress": Wording(
        forms={
            "(left|remaining|free|empty|unused|open) (/ total)?": {"left": True},
            "(filled|marked|taken|used|ticked) (/ (total|max))?": {"left": False},
        },
        bare=("filled",),
        filler="box | boxes",
        finish=_boxes,
    ),
    "anam": Wording(extra={"parts": dict[Word, int]}, bare=("parts",), finish=_anam),
    "skills": Wording(
        labels={"attr | stat | linked attribute": "attribute", "xp | exp": "progress"},
        extra={"figure": int, "out of": int},
        forms={
            "{progress/next_level} (xp|exp)": {},
            "(progress|xp|exp) :? {progress/next_level}": {},
            "{figure/out of}": {},
        },
        maxima={"progress": "next_level"},
        filler="skill | based | (to|toward|towards|until|for) the? next (level|rank)?",
        assumes={"attribute": _attribute},
        finish=_skill,
    ),
    "attack": Wording(
        forms={"{dice} d 10 s {target}": {}, "for? {cost} anam": {}},
        words={"type": _TYPES},
        filler="anam | type",
        finish=lambda facts: _scoring(facts, "grade"),
    ),
    "traits": Wording(forms={"{injury} injury": {}, "injury (,|:|-)? {injury}": {}}),
    "techniques": Wording(
        labels={"phases | ph": "phase", "progress": "paid", "level | rating": "level"},
        bare=("phase",),
        forms={
            "phases :? {phase/phases}": {},
            "phases :? {phases}": {},
            "{phases} phases": {},
            "{phase/phases}": {},
            "(progress|next phase)? :? {paid/due}": {},
            "progress? :? {paid in all/due in all}": {},
            "(integrated|fully integrated|complete|completed|mastered)": {"integrated": True},
        },
        extra={"due": dict[Word, int]},
        maxima={"phase": "phases", "paid": "due"},
        filler="paid | invested | (toward|towards|to) the? next phase?",
        assumes={"phase": _phase},
        finish=_study,
    ),
    "charms": _CHARM,
    "pills": Wording(
        labels={_GRADE: "grade", "element": "aspect"},
        bare=("aspect",),
        filler="aspected | damage | ((kind|type|category) :)? (pill|elixir|medicine)",
        in_name=_pill_in,
    ),
    "materials": Wording(
        labels={_GRADE: "grade", _ASPECTS: "aspects"},
        bare=("aspects",),
        filler="aspected | ((kind|type|category) :)? material",
        in_name=_grade_in,
    ),
    "goals": Wording(labels={"progress": "banked"}, bare=("banked",), maxima={"banked": "target"}),
    "relationships": Wording(
        forms={fold(name): {"value": str(rank)} for rank, name in RELATIONSHIPS.items()},
        bare=("value",),
        figures_win=True,
    ),
    "inventory": Wording(rather=("materials", "pills", "charms")),
}


def keys_of(label: str, text: str, within: str) -> Facts | None:
    """The keys that a line or a cell stands for, or None if it is not worded as `card` does."""
    match within, fold(label):
        case "techniques", "progress" if re.fullmatch(r"insights \d+/\d+", text):
            return {}
        case "skills", "progress":
            return _fraction(text, "progress", "next_level")
        case "charms", "where":
            return _where(text)
        case "projects", "built":
            return _fraction(text, "built", "design")
        case "", "ascension" if text.startswith("to "):
            return {"ascension": _paid(text.partition(": ")[2].partition(";")[0])}
        case "", "drive" | "hardness" if bare := re.fullmatch(r"([\d.]+)[+-][\d.]+", text):
            return {fold(label): bare[1]}
        case "" | "charms" | "projects", "attack" if _is_attack(text):
            return {"attack": text}
        case "", "overrides":
            return _overrides(text)
        case "", "mission":
            return _mission(text)
    return None


def _is_attack(text: str) -> bool:
    try:
        return bool(fields_of(Attack).read(text, trusting))
    except Refused:
        return False


def _paid(text: str) -> dict[str, int]:
    found = re.findall(r"([^,\s][^,]*?) (\d{1,9})/\d+", text)
    return {aspect: int(paid) for aspect, paid in found if int(paid)}


def _fraction(text: str, part: str, whole: str) -> Facts | None:
    figures = re.fullmatch(r"(\d+) ?/ ?(\d+)", text)
    return {part: figures[1], whole: figures[2]} if figures else None


def _where(text: str) -> Facts | None:
    if sale := re.fullmatch(r"on sale at (\d+)(?: \((\d+), (\d+) weeks? ago\))?", text):
        return {"listing": {"first_price": sale[2] or sale[1], "weeks": sale[3] or 0}}
    return {"stowed": text == "stowed"} if text in ("stowed", "worn") else None


def _overrides(text: str) -> Facts | None:
    found = re.findall(r"(\w+) (\w+) (\d+) \((.+?)\)(?:; |$)", text)
    stated = {f"{first}_{last}": {"value": n, "why": why} for first, last, n, why in found}
    return {"overrides": stated} if stated else None


def _mission(text: str) -> Facts | None:
    if not (parts := re.fullmatch(r"(.+?), \d+ of (\d+) points left(.*)", text)):
        return None
    found = re.findall(r"; (\w+) (\d+)(?: \((.+?)\))?(?=; |$)", parts[3])
    spent = [{"category": category, "points": n, "item": item} for category, n, item in found]
    return {"mission": {"name": parts[1], "points": parts[2], "requisitions": spent}}
