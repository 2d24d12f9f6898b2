import numpy as np
import pytest

import compoundlab as cl
from compoundlab.course import check, if_available


@pytest.mark.parametrize(
    ("exercise", "answer", "start"),
    [
        ("1.1", ..., "Put your answer"),
        ("1.1", 0.8, "Right."),
        ("1.1", np.float32(0.8), "Right."),
        ("1.1", 0.81, "Not yet. Multiply"),
        ("1.1", "0.8", "The answer should be one number, without quotes.\n"),
        ("1.1", (0, 8), "The answer should be one number, without quotes. In Python a comma"),
        ("1.1", 80, "Nearly. That is the percentage."),
        ("1.2", "olive oil", "Not yet."),
        ("1.2", "Melting pots", "Not yet. That is this notebook's own example."),
        ("1.2", "parsley cake", "Not yet. It may well be an idiom"),
        ("1.2", "red hering", "Not yet. “hering”"),
        ("2.1", (1, 1), "Not yet."),
        ("2.1", [0.4, 0.9], "Right."),
        ("3.1", (3, 9), "The answer should be 3 numbers in brackets"),
        ("3.1", (3.5, 9, 131), "Not yet."),
        ("11.2", " raw product", "Right."),
        ("13.2", "A cake made of apples.", "Not yet."),
    ],
)
def test_verdicts(exercise, answer, start, capsys):
    check(exercise, answer)
    assert capsys.readouterr().out.startswith(start)


def test_only_a_missing_download_is_passed_over(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("COMPOUNDLAB_MIRROR", str(tmp_path))
    with if_available():
        cl.load_gold("reddy")
    assert capsys.readouterr().out.startswith("This cell is skipped.")
    with pytest.raises(cl.InputError, match="Unknown gold set"), if_available():
        cl.load_gold("redy")
