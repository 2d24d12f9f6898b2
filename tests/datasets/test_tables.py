import csv

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # test_table_forms.py checks what is reported
EXPECTED = [("olive", "oil", "olive_oil"), ("null", "nan", "null_nan")]


def load(tmp_path, content):
    path = tmp_path / "list.txt"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return cl.load_compounds(path)


@pytest.mark.parametrize(
    "text",
    [
        "modifier,head\nolive,oil\nnull,nan\n",
        "\ufeff Head ;MODIFIER\r\noil; olive \r\n;\r\nnan;null\r\n",
        "w1\tw2\rolive\toil\rnull\tnan",
        "My compounds, 2nd try\n\nmodifier;head;;\nolive;oil;;\nnull;nan;;\n",
        "compound\nolive_oil\nnull_nan\n",
        "olive oil olive_oil\nnull  nan null_nan\n",
        "olive oil\nnull nan\n",
        "olive\toil\nnull\tnan\n",
        '"modifier"\t"head"\n"olive"\t"oil"\n"null"\t"nan"\n',
        '"modifier","head"\n"olive","oil"\n"null","nan"\n',
    ],
)
def test_the_same_table_however_it_is_saved(tmp_path, text):
    assert load(tmp_path, text).rows() == EXPECTED


def test_further_columns_become_numbers_where_they_are(tmp_path):
    table = load(tmp_path, "modifier;head;rating;n;note\na;b;4,5;3;x\nc;d;2;;1\n")
    assert table.drop("modifier", "head", "compound").rows() == [(4.5, 3, "x"), (2.0, None, "1")]


def test_a_quote_in_a_tsv_is_part_of_a_word(tmp_path):
    assert load(tmp_path, 'modifier\thead\n"big\tbang\nred\ttape\n')["modifier"].to_list() == ['"big', "red"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no compounds"),
        ("modifier,head\nolive,oil\nlonely,\n", "line 3 names no modifier and head"),
        ("modifier,head\nolive,oil,extra\n", "line 2 has 3 fields"),
        ("modifier,w1,head\na,b,c\n", "more than one modifier column"),
        ('modifier,head\nolive,"oil\nred,tape\n', "quote left open"),
        ("olive oil\t4.5\n", "line 1.*header"),
        ("head,rating\noil,4.5\n", "line 1.*header"),
        ("first,second,rating\nolive,oil,4\n", "line 1.*header"),
        ("modifier,head\nKäse,Brot\n".encode("latin-1"), "not UTF-8"),
    ],
)
def test_errors_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(cl.InputError, match=f"list.txt.*{cause}"):
        load(tmp_path, content)


words = st.text("abcü,;\"'=", min_size=1, max_size=6)


@given(
    st.lists(st.tuples(words, words), min_size=1, max_size=12),
    st.sampled_from(",;"),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_whatever_a_spreadsheet_writes_is_read_back(tmp_path_factory, rows, delimiter, end):
    path = tmp_path_factory.getbasetemp() / "sheet.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter, lineterminator=end).writerows([("modifier", "head"), *rows])
    assert cl.load_compounds(path).select("modifier", "head").rows() == rows


RATED = [("olive", "oil", "olive_oil", 4.5), ("null", "true", "null_true", None), ("=SUM(A1)", "x", "=SUM(A1)_x", 1.0)]


def test_a_workbook_with_a_title_gaps_and_a_sheet_of_notes(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "t.xlsx", {"strings_to_formulas": False}) as book:
        book.add_worksheet("Notes").write("A1", "Collected in class")
        sheet = book.add_worksheet("Data")
        rows = [["My, compounds"], [], [" Head", "MODIFIER", "rating"], *([h, m, r or "n/a"] for m, h, _, r in RATED)]
        for at, row in enumerate(rows, 1):
            sheet.write_row(at, 1, row)
    assert cl.load_compounds(tmp_path / "t.xlsx").rows() == RATED


def test_parquet_keeps_its_types(tmp_path):
    pl.DataFrame(RATED, ["W1", "w2", "Compound", "rating"], orient="row").with_columns(id=pl.lit("007")).write_parquet(
        tmp_path / "t.parquet"
    )
    assert cl.load_compounds(tmp_path / "t.parquet").rows() == [(*row, "007") for row in RATED]


@pytest.mark.parametrize("name", ["t.xlsx", "t.parquet"])
def test_a_damaged_binary_table(tmp_path, name):
    (tmp_path / name).write_bytes(b"PK cut off")
    with pytest.raises(cl.InputError, match="cut off"):
        cl.load_compounds(tmp_path / name)


@pytest.mark.parametrize(
    "content",
    [
        "compound\tmodifier1(|modifier2)\thead\n*********\nTanzschuh\tTanz|tanzen\tSchuh\nKochtopf\tkochen|Koch\tTopf\n",
        "Compound\tModifier\tHead\tFreqComp\tFreqMod\nTanzschuh\tTanz\tSchuh\t5\t9\nKochtopf\tKoch\tTopf\t7\t3\n",
        "Tanzschuh\nKochtopf\n",
    ],
)
def test_german_lists(tmp_path, content):
    (tmp_path / "t.txt").write_text(content, encoding="utf-8")
    table = cl.load_compounds(tmp_path / "t.txt", language="de")
    assert table[:, :3].rows() == [("Tanz", "Schuh", "Tanzschuh"), ("Koch", "Topf", "Kochtopf")]
