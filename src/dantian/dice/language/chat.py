"""What surrounds an expression that is pasted from a chat: a bot's command, and words after it."""

import re

_WRAPPED = re.compile(r"(?:[/!](?:r|roll)\s+)?(?:\[\[(.*)\]\]|`+(.*?)`+)?(.*)", re.I | re.DOTALL)
_ADVICE = {
    r"adv(antage)?|w/?adv": "For advantage, write 2d20kh1.",
    r"dis(adv(antage)?)?": "For disadvantage, write 2d20kl1.",
    r"d[cr]|tn|ac|vs|versus|target|against(?= \d)": "For a target, write `vs 15`.",
    r"plus|minus|add|times|half|halved?|doubled?|twice|x\d+|\d+x": "Write sums with + - * or /.",
    r"keep|drop|reroll|explod\w+|crit|highest|lowest|k[hl]?\d*|[dp][hl]\d*|r[or]?\d*|i?e\d*": (
        "A modifier goes straight after its dice, as in 4d6kh3."
    ),
    r"\d*d(\d+|%|f)\w*": "To add more dice, write + before them.",
}


def unwrapped(text: str) -> str:
    """The expression inside "/r 1d20" or "[[1d20]]"."""
    parts = _WRAPPED.fullmatch(text.strip())
    assert parts
    return "".join(filter(None, parts.groups())).strip()


def meant_for_the_roll(words: str) -> str:
    """If some of these words could change the roll, how to write that; else ""."""
    for pattern, advice in _ADVICE.items():
        if re.search(rf"(?<![\w'])(?:{pattern})(?![\w'])", words):
            return advice
    return "For arithmetic, put it before the words." * bool(re.search(r"[-+*/<>=]\s*\d", words))
