"""What surrounds an expression that is pasted from a chat: a bot's command, and words after it."""

import re

_COMMAND = r"(?:[/!](?:r|roll|pr|publicroll)\s+(?:(?:dice|expression):)?)?"
_WRAPPED = re.compile(rf"{_COMMAND}(?:\[\[(.*)\]\]|`+(.*?)`+)?(.*)", re.I | re.DOTALL)
_FOREIGN = {
    r"^/(gr|gmr|gmroll|br|broll|blindroll|sr|selfroll)\b": (
        "This asks for a hidden roll. Leave it out, and make the roll secret."
    ),
    r"^(!(rr|multiroll)\s+[0-9]+|[0-9]+\s*x?)\s+[0-9]*d[0-9]": (
        "To repeat a roll, write 3#1d20. To multiply, write *."
    ),
    r";\s*[0-9]*d[0-9]|\]\].*\[\[": "Give one roll at a time.",
    r"\?\{": "No question is asked here. Write the number.",
    r"@[a-z]": "A number from a sheet is written @{NAME.FIELD}.",
    r"^\([a-z ]+\)": "A label goes after the roll, as in 1d20 # stealth.",
}
_ADVICE = {
    r"adv(antage)?|w/?adv": "For advantage, write 2d20kh1.",
    r"dis(adv(antage)?)?": "For disadvantage, write 2d20kl1.",
    r"d[cr]|tn|ac|vs|versus|target|against(?= \d)": "For a target, write `vs 15`.",
    r"plus|minus|add|times|half|halved?|doubled?|twice|x\d+|\d+x": "Write sums with + - * or /.",
    r"ie\d*": "To explode, write 3d6! or 3d10!>=9.",
    r"keep|drop|reroll|explod\w+|crit|highest|lowest|k[hl]?\d*|[dp][hl]\d*|r[or]?\d*|e\d*": (
        "A modifier goes straight after its dice, as in 4d6kh3."
    ),
    r"\d*d(\d+|%|f)\w*": "To add more dice, write + before them.",
}


def unwrapped(text: str) -> str:
    """The expression inside "/r 1d20" or "[[1d20]]"."""
    parts = _WRAPPED.fullmatch(text.strip())
    assert parts
    return "".join(filter(None, parts.groups())).strip()


def another_rollers(text: str) -> str:
    """A hint for text that is in another dice roller's syntax, or "" if it is not."""
    plain = text.partition("#")[0]
    return next((advice for way, advice in _FOREIGN.items() if re.search(way, plain)), "")


def meant_for_the_roll(words: str) -> str:
    """A hint for a comment that looks like part of the roll, or "" if it does not."""
    for pattern, advice in _ADVICE.items():
        if re.search(rf"(?<![\w'])(?:{pattern})(?![\w'])", words):
            return advice
    return "For arithmetic, put it before the words." if re.search(r"[-+*/<>=]\s*\d", words) else ""
