import csv
import io

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab.charts.tables import table_text
from compoundlab.laboratory.formulas import formula

TABLE = pl.DataFrame(
    {
        "name": ["a_b & 5%", "<b>|ρ"],
        "rho": [-0.12345, 0.5],
        "low": [-0.2, 0.4],
        "high": [0.0, 0.6],
        "n": [90, None],
        "p": [1e-9, None],
    }
)


def test_markdown_and_latex_join_an_interval_and_escape_text(tmp_path):
    assert cl.export_table(TABLE, tmp_path / "a.md", digits=2).read_text(encoding="utf-8").splitlines() == [
        "| name | ρ (95% CI) | n | p |",
        "|---|---:|---:|---:|",
        r"| a\_b \& 5% | -0.12 (-0.20 to 0.00) | 90 | \< 0.01 |",
        r"| \<b\>\|ρ | 0.50 (0.40 to 0.60) |  |  |",
    ]
    lines = cl.export_table(TABLE, tmp_path / "a.tex").read_text(encoding="utf-8").splitlines()
    assert lines[1] == r"\begin{tabular}{lrrr}" and lines[5].startswith(r"a\_b \& 5\% & \ensuremath{-}0.123 (")
    assert lines[6].startswith(r"\textless{}b\textgreater{}\textbar{}\ensuremath{\rho} &")


def test_our_formulas_need_no_sign_that_pdflatex_lacks():
    text = table_text(pl.DataFrame({"formula": [formula(name) for name in (*cl.COMPOSERS, "paraphrase")]}), "tex")
    assert {sign for sign in text if ord(sign) > 255} <= set("…")


def test_a_csv_is_a_compound_table_again(tmp_path):
    table = cl.load_compounds("de-wiki").head(200)
    assert cl.load_compounds(cl.export_table(table, tmp_path / "a.csv"))["compound"].equals(table["compound"])


@given(st.lists(st.text("=+-@\t\r\n ,\"'aü1", min_size=1), min_size=1), st.floats(allow_nan=False))
def test_in_a_csv_text_is_never_a_formula_and_numbers_are_exact(words, number):
    text = table_text(pl.DataFrame({"=word": words, "number": number, "list": [[word] for word in words]}), "csv")
    header, *rows = csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline=""))
    assert header[0] == "'=word" and [float(row[1]) for row in rows] == [number] * len(words)
    for word, (written, _, listed) in zip(words, rows, strict=True):
        assert written in (word, f"'{word}")
        assert not any(own.lstrip().startswith(tuple("=+-@")) for own in (written, listed))


def test_mistakes(tmp_path):
    with pytest.raises(cl.InputError, match="ends in .csv, .md or .tex"):
        cl.export_table(TABLE, tmp_path / "a.xlsx")
    with pytest.raises(cl.InputError, match="takes a polars table"):
        cl.export_table("a.csv", tmp_path / "a.csv")
