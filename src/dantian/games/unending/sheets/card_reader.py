"""Reading back the parts of a front page that are in this game's own words."""

import re
from typing import Any

from dantian.names import fold

Keys = dict[str, Any]


def keys_of(label: str, text: str, within: str) -> Keys | None:
    """The keys that a line or a cell stands for, or None if it is not worded as `card` does."""
    match within, fold(label):
        case "techniques", "progress":
            return {} if text.startswith("insights ") else {"paid": _paid(text)}
        case "charms", "where":
            return _where(text)
        case "charms", "charges":
            return _fraction(text, "charges", "max_charges")
        case "goals", "progress":
            return _fraction(text, "banked", "target")
        case "projects", "built":
            return _fraction(text, "built", "design")
        case "", "ascension" if text.startswith("to "):
            return {"ascension": _paid(text.partition(": ")[2].partition(";")[0])}
        case "", "drive" | "hardness" if bare := re.fullmatch(r"([\d.]+)[+-][\d.]+", text):
            return {fold(label): bare[1]}
        case "" | "charms" | "projects", "attack":
            return {"attack": text}
        case "", "overrides":
            return _overrides(text)
        case "", "mission":
            return _mission(text)
    return None


def _paid(text: str) -> dict[str, int]:
    found = re.findall(r"([^,\s][^,]*?) (\d{1,9})/\d+", text)
    return {aspect: int(paid) for aspect, paid in found if int(paid)}


def _fraction(text: str, part: str, whole: str) -> Keys | None:
    figures = re.fullmatch(r"(\d+) ?/ ?(\d+)", text)
    return {part: figures[1], whole: figures[2]} if figures else None


def _where(text: str) -> Keys | None:
    if sale := re.fullmatch(r"on sale at (\d+)(?: \((\d+), (\d+) weeks? ago\))?", text):
        return {"listing": {"first_price": sale[2] or sale[1], "weeks": sale[3] or 0}}
    return {"stowed": text == "stowed"} if text in ("stowed", "worn") else None


def _overrides(text: str) -> Keys | None:
    found = re.findall(r"(\w+) (\w+) (\d+) \((.+?)\)(?:; |$)", text)
    stated = {f"{first}_{last}": {"value": n, "why": why} for first, last, n, why in found}
    return {"overrides": stated} if stated else None


def _mission(text: str) -> Keys | None:
    if not (parts := re.fullmatch(r"(.+?), \d+ of (\d+) points left(.*)", text)):
        return None
    found = re.findall(r"; (\w+) (\d+)(?: \((.+?)\))?(?=; |$)", parts[3])
    spent = [{"category": category, "points": n, "item": item} for category, n, item in found]
    return {"mission": {"name": parts[1], "points": parts[2], "requisitions": spent}}
