"""A long question asked a step at a time. Each step gives a better answer.

The same question is asked again with the same `Steps` until they are `done`. They hold all that has
been worked out, and can be sent to another process. The clock decides only where a step ends, so
the last answer is the one that asking once would give.
"""

from dataclasses import dataclass, field
from typing import Any

_SECONDS = (0.3, 1.0, 2.0, 4.0)


@dataclass
class Steps:
    taken: int = 0
    parts: list[Any] = field(default_factory=list)
    """What has been found for each part of the question, in the order in which they come up."""
    unfinished: int = 0
    """How many parts the last step left unfinished."""
    _at: int = 0
    _share: float = 0.0

    @staticmethod
    def unhurried() -> "Steps":
        """With no quick first answer, where no one is watching for one."""
        return Steps(taken=len(_SECONDS), unfinished=1)

    @property
    def done(self) -> bool:
        return self.taken > 0 and not self.unfinished

    @property
    def hurried(self) -> bool:
        """Whether this is the first step, whose answer may be a rough one."""
        return self.taken == 1

    def begin(self, seconds: float | None = None) -> None:
        """Start a step. Unless it is given some `seconds`, each is longer than the last."""
        seconds = _SECONDS[min(self.taken, len(_SECONDS) - 1)] if seconds is None else seconds
        self._share = seconds / max(self.unfinished, 1)
        self.taken, self.unfinished, self._at = self.taken + 1, 0, 0

    def expect(self, parts: int) -> None:
        """The question has so many parts, which the first step cannot know by itself."""
        if self.hurried:
            self._share /= parts

    @property
    def seconds(self) -> float:
        """How long each unfinished part may go on in this step."""
        return self._share

    def recall(self) -> Any:
        """What earlier steps found for the next part, or None. Follow it with `keep`."""
        return self.parts[self._at] if self._at < len(self.parts) else None

    def leave(self) -> None:
        """There are more parts, for which this step has no time."""
        self.unfinished += 1

    def keep(self, found: Any, *, finished: bool) -> None:
        self.parts[self._at : self._at + 1] = [found]
        self._at += 1
        if not finished:
            self.unfinished += 1
