"""Where a rule's dice and answers come from."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from dantian.dice import Draw
from dantian.engine.blocks import Roll
from dantian.engine.choices import Pause, Policy, Question, spell_answer
from dantian.errors import Invalid
from dantian.names import fold

Value = TypeVar("Value", bound=Hashable)

AUTO = "auto"


class Tape(ABC):
    """One run's dice and answers. Play, odds and simulation differ only in their tapes."""

    narrating = False
    """Whether anyone will read the report."""

    def __init__(self, advance: Iterable[str] = ()) -> None:
        self.advance = list(advance)
        self.answers: list[str] = []
        self.policies: set[str] = set()

    @abstractmethod
    def draw(self, draw: Draw[Value], label: str) -> tuple[Value, Roll | None]:
        """The draw's value, and the roll to report."""

    def enter_loop(self) -> None:  # noqa: B027
        """A rule is about to repeat a step an unknown number of times."""

    def answer(self, question: Question, standing: str | None, policy: Policy[Any] | None) -> Any:
        """Answer from what was given in advance, else from the sheet, else by `unanswered`."""
        forced = question.kind == "pick" and len(question.options) == 1
        if self.advance:
            value = self._accepted(question, self.advance[0], policy)
            if value is not None:
                del self.advance[0]
            elif not forced:
                # Later answers were meant for the questions after this one, which may now differ.
                self.advance.clear()
        else:
            value = None if standing is None else self._accepted(question, standing, policy)
        if value is None:
            value = question.options[0] if forced else self.unanswered(question, policy)
        self.answers.append(spell_answer(value))
        return value

    def unanswered(self, question: Question, policy: Policy[Any] | None) -> Any:
        """With no one to ask, the question's policy answers."""
        if policy is None and question.kind == "pick":
            policy = Policy("first option", lambda: question.options[0])
        if policy is None:
            raise Pause(question)
        self.policies.add(policy.name)
        return policy.choose()

    def _accepted(self, question: Question, answer: str, policy: Policy[Any] | None) -> Any:
        if policy and fold(answer) == AUTO and AUTO not in map(fold, question.options):
            self.policies.add(policy.name)
            return policy.choose()
        try:
            return question.accept(answer)
        except Invalid:
            return None
