"""Answering yes-or-no questions that depend on each other, in a way that no order of asking can change.

A question is settled when it comes out the same however the open questions that it asks are answered. When no more
can be settled, some depend on each other in a circle, which the caller breaks.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

from mailgm.rules.board import spread

Q = TypeVar("Q", bound=Hashable)


class Inquiry(Generic[Q]):
    """`work_out` answers one question, and calls `ask` for each other that it needs."""

    def __init__(self, work_out: Callable[[Q], bool]) -> None:
        self.answers: dict[Q, bool] = {}
        self._work_out = work_out
        self._supposed: dict[Q, bool] = {}

    def ask(self, question: Q) -> bool:
        answer = self.answers.get(question)
        return self._supposed.setdefault(question, True) if answer is None else answer

    def suppose(self, question: Q, supposed: Mapping[Q, bool]) -> bool:
        """The answer, if the open questions are answered so. Those not mentioned are answered yes."""
        self._supposed = dict(supposed)
        return self._work_out(question)

    def settle(self, questions: Iterable[Q], break_circle: Callable[[list[Q]], None]) -> None:
        """`break_circle` must add to `answers` at least one of the questions that it is given."""
        waiting = list(questions)
        while waiting:
            for question in waiting:
                self._try(question)
            if not any(question in self.answers for question in waiting):
                break_circle(self._circle(waiting))
            waiting = [question for question in waiting if question not in self.answers]

    def _try(self, question: Q) -> None:
        cases = self._cases(question)
        first, _ = next(cases)
        if all(answer == first for answer, _ in cases):
            self.answers[question] = first

    def _cases(self, question: Q) -> Iterator[tuple[bool, dict[Q, bool]]]:
        """The answer under each way of answering the open questions that it asks."""
        pending: list[dict[Q, bool]] = [{}]
        for given in pending:
            answer = self.suppose(question, given)
            asked = list(self._supposed.items())
            yield answer, dict(asked)
            pending += (dict(asked[:n]) | {asked[n][0]: False} for n in range(len(given), len(asked)))

    def _circle(self, waiting: list[Q]) -> list[Q]:
        """The smallest closed set of questions waits for nothing outside itself."""
        needs = {question: {q for _, asked in self._cases(question) for q in asked} for question in waiting}
        circle = min((spread([question], needs.__getitem__) for question in waiting), key=len)
        return [question for question in waiting if question in circle]
