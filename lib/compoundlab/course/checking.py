"""Telling a student whether an answer is right."""

from numbers import Real
from typing import Any

from compoundlab.errors import InputError, check_choice
from compoundlab.spelling import token

TOLERANCE = 0.0051  # two decimals are enough


def check(exercise: str, answer: Any, *given: Any) -> None:
    """Print whether the answer is right, or else a hint. ``given`` is what the exercise is about, such as a table."""
    from compoundlab.course.exercises import EXERCISES

    check_choice("exercise", exercise, list(EXERCISES))
    task = EXERCISES[exercise]
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if answer is ... or (isinstance(answer, tuple) and ... in answer):
        print("Put your answer in place of the three dots, and run this cell again.")
    elif not _is_like(answer, task.example):
        print(f"The answer should have a form such as {task.example!r}.")
    else:
        try:
            is_right = task.judge(answer, *given) if task.is_open else _agrees(answer, task.judge(*given))
            print("Right." if is_right else f"Not yet. {task.hint}")
        except InputError as error:
            print(f"Not yet. {error}")


def _is_like(answer: Any, example: Any) -> bool:
    if isinstance(example, tuple):
        return isinstance(answer, tuple | list) and len(answer) == len(example) and all(map(_is_like, answer, example))
    return isinstance(answer, str if isinstance(example, str) else Real)


def _agrees(answer: Any, truth: Any) -> bool:
    if isinstance(answer, tuple | list):
        return all(map(_agrees, answer, truth))
    if isinstance(answer, str):
        return token(answer).casefold() == token(truth).casefold()
    return abs(answer - float(truth)) <= TOLERANCE
