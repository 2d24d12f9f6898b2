"""Telling a student whether an answer is right."""

from numbers import Real
from typing import TYPE_CHECKING, Any

from compoundlab.errors import InputError, check_choice
from compoundlab.words.spelling import token

if TYPE_CHECKING:
    from compoundlab.course.exercises import Exercise

TOLERANCE = 0.0051  # two decimals are enough
_COMMA = " In Python a comma divides two numbers: write a half as 0.5, and a thousand as 1000."


def check(exercise: str, answer: Any, *given: Any) -> None:
    """Print whether the answer is right, or else a hint. ``given`` is what the exercise is about, such as a table."""
    from compoundlab.course.exercises import EXERCISES

    check_choice("exercise", exercise, list(EXERCISES))
    task = EXERCISES[exercise]
    answer = answer.tolist() if hasattr(answer, "tolist") else answer
    if answer is ... or (isinstance(answer, tuple) and ... in answer):
        print("Put your answer in place of the three dots, and run this cell again.")
    elif not _is_like(answer, task.example):
        print(f"The answer should be {_form(task.example)}." + _COMMA * _has_stray_comma(answer, task.example))
    else:
        try:
            print(_verdict(task, answer, given))
        except InputError as error:
            print(f"Not yet. {error}")


def _verdict(task: Exercise, answer: Any, given: tuple[Any, ...]) -> str:
    if task.is_open:
        return "Right." if task.judge(answer, *given) else f"Not yet. {task.hint}"
    if _agrees(answer, truth := task.judge(*given)):
        return "Right."
    if isinstance(answer, int | float) and 1 < answer <= 100 and _agrees(answer / 100, truth):
        return "Nearly. That is the percentage. Give it as a share of 1, where 50% is 0.5."
    return f"Not yet. {task.hint}"


def _form(example: Any) -> str:
    if isinstance(example, tuple):
        return f"{len(example)} numbers in brackets, with commas between them"
    return "text in quotes" if isinstance(example, str) else "one number, without quotes"


def _has_stray_comma(answer: Any, example: Any) -> bool:
    return isinstance(answer, tuple) and len(answer) > (len(example) if isinstance(example, tuple) else 1)


def _is_like(answer: Any, example: Any) -> bool:
    if isinstance(example, tuple):
        return (
            isinstance(answer, tuple | list)
            and len(answer) == len(example)
            and all(map(_is_like, answer, example, strict=True))
        )
    return isinstance(answer, str if isinstance(example, str) else Real)


def _agrees(answer: Any, truth: Any) -> bool:
    if isinstance(answer, tuple | list):
        return all(map(_agrees, answer, truth, strict=True))
    if isinstance(answer, str):
        return token(answer).casefold() == token(truth).casefold()
    return abs(answer - float(truth)) <= TOLERANCE
