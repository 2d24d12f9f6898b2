"""Tables as people bring them are read rightly or refused. A warning that a test doesn't expect fails it."""

import csv
import tracemalloc
import zipfile
from datetime import date, datetime

import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl
from compoundlab.datasets.ratings import is_automatic

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
PAIRS = [("tea", "cup"), ("fire", "door")]


@pytest.fixture
def file(tmp_path):
    def write(text, encoding="utf-8", name="list.csv"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def workbook(tmp_path):
    def write(**sheets):
        with xlsxwriter.Workbook(tmp_path / "book.xlsx", {"default_date_format": "dd.mm.yy"}) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for at, row in enumerate(rows):
                    sheet.write_row(at, 0, row)
        return tmp_path / "book.xlsx"

    return write


def pairs(path, **options):
    return cl.load_compounds(path, **options).select("modifier", "head").rows()


@pytest.mark.parametrize(
    "text",
    [
        "Word 1,Word 2\ntea,cup\nfire,door\n",
        "Erstglied;Zweitglied\ntea;cup\nfire;door\n",
        "Grundwort\tBestimmungswort\ncup\ttea\ndoor\tfire\n",
        "sep=|\nmodifier|head\ntea|cup\nfire|door\n",
        "\ufeffsep=:\r\nmodifier:head\r\ntea:cup\r\nfire:door\r\n",
        "modifier|head\ntea|cup\nfire|door\n",
        "modifier head\ntea cup\nfire door\n",
        'compound\tnote\ntea cup\t"odd one\nask again"\nfire door\tok\n',
        'note\tcompound\n"a ""b""\n\nc"\ttea cup\n"d\ne"\tfire door\n',
        'modifier\thead\tnote\ntea\tcup\t"odd\nfire\tdoor\t5"\n',
        'modifier,head,note\ntea,cup,"odd one\nask again"\nfire,door,ok\n',
        "modifier,head,rating\ntea,cup,not sure\nfire,door,4\n",
        "compound,mod\ntea cup,4\nfire door,5\n",
    ],
)
def test_rows(file, text):
    assert pairs(file(text)) == PAIRS


@pytest.mark.parametrize(
    ("text", "report"),
    [
        ("modifier,head,rating\nFirst word,Second word,How literal?\ntea,cup,4\nfire,door,5\n", ": 1. See line 2"),
        ('modifier\thead\tq\nThe left\tThe right\tRate\n{"Id":1}\t{"Id":2}\t\ntea\tcup\t4\nfire\tdoor\t5', ": 2. "),
        ("compound;q\nThe word that was shown;Its rating\ntea cup;4,5\nfire door;5\n", ": 1. See line 2"),
        ("Our list, 2024\ncompound,rating\ntea cup,4\nfire door,5\n", ": 1. See line 1"),
        ("compound,the whole word\n\nmodifier,head\ntea,cup\nfire,door\n", ": 1. See line 1"),
        ("modifier,head\ntea,cup\n\ufeffmodifier,head\nfire,door\n", ": 1. See line 3"),
        ("tea,cup\nfire,door\n", "line 1 is read as a compound: tea cup.*columns="),
    ],
)
def test_what_is_passed_over_or_assumed_is_reported(file, text, report):
    with pytest.warns(UserWarning, match=report):
        assert pairs(file(text)) == PAIRS


@pytest.mark.parametrize("divider", ",;\t ")
@pytest.mark.parametrize("odd", [("prison", "compound"), ("compound", "eye"), ("arrow", "head")])
def test_a_row_with_a_columns_name_is_no_header(file, divider, odd):
    rows = [*PAIRS, odd, ("snow", "ball")]
    with pytest.warns(UserWarning, match="no header"):
        assert pairs(file("\n".join(map(divider.join, rows)))) == rows


def test_rows_between_two_stray_quotes_are_reported(file):
    with pytest.warns(UserWarning, match="look like rows: 1, the first at line 2"):
        assert pairs(file('modifier,head,note\ntea,cup,"odd\nfire,door,5"\n')) == PAIRS[:1]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ('modifier,head,note\ntea,cup,"odd\nfire,door,ok\nsnow,ball,ok', {}, "line 2.*quote left open"),
        ('modifier;head;note\ntea;cup;"odd\nfire;door;"ok"\n', {}, "line 2.*quote left open"),
        ("Left,Right\ntea,cup\nfire,door\n", {}, "line 1.*Left, Right.*columns="),
        ("c1,c2\nTee,Tasse\n", {}, "line 1.*c1, c2.*columns="),
        ("compound,modifier,head\ntea cup,4.5,3\n", {}, "only numbers.*modifier_rating"),
        ("a,b\ntea,cup\n", {"columns": {"modifier": "a", "head": "c"}}, "no header with 'a' and 'c'.*a, b"),
        ("a,b\ntea,cup\n", {"columns": {"modifier": "a", "head": "A"}}, "one column twice"),
        ("a,b\ntea,cup\n", {"columns": {"left": "a"}}, "Unknown key"),
        ("tea,cup\n", {"columns": {"modifier": 0, "head": 1}}, "The first is 1"),
        ("modifier,head\ntea,cup\n", {"sheet": "Data"}, "no workbook"),
        ("modifier,head\ntea,cup\n", {"encoding": "klingon"}, "Unknown encoding"),
        ("modifier,head\ntea,cup\n", {"decimal": ";"}, "decimal is"),
    ],
)
def test_refusals(file, text, options, cause):
    with pytest.raises(cl.InputError, match=cause):
        cl.load_compounds(file(text), **options)


def test_named_columns_and_all_others_stay(file, tmp_path):
    path = file(",head,Left,Right,stim\n7,4,tea,cup,teacup\n")
    columns = {"modifier": "left", "head": "Right", "compound": "stim"}
    row = {"modifier": "tea", "head": "cup", "compound": "teacup", "given_head": 4, "column_1": 7}
    assert cl.load_compounds(path, columns=columns).to_dicts() == [row]
    pl.read_csv(path).write_parquet(tmp_path / "table")
    assert cl.load_compounds(tmp_path / "table", columns=columns).to_dicts() == [row]


@pytest.mark.parametrize("kind", [int, str])
def test_columns_by_number(file, kind):
    table = cl.load_compounds(file("a\tcup\ttea\t4\n"), columns={"modifier": kind(3), "head": kind(2)})
    assert table.rows() == [("tea", "cup", "tea_cup", "a", 4)]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252", "mac-roman"])
def test_other_encodings_are_named(file, encoding):
    path = file("modifier\thead\tr\r\nKäse\tSoße\t4,5\r\n", encoding)
    with pytest.raises(cl.InputError, match=r"list\.csv.*encoding="):
        cl.load_compounds(path)
    assert pairs(path, encoding=encoding) == [("Käse", "Soße")]
    assert cl.load_ratings(path, compound="r", encoding=encoding)["compound_rating"][0] == 4.5


@pytest.mark.parametrize(
    ("cells", "beside", "decimal", "expected"),
    [
        (["1.234", "987"], "4,5", None, [1234, 987]),
        (["1.234", "987"], "4.5", None, [1.234, 987]),
        (["1,234", "987"], "4.5", None, [1234, 987]),
        (["1.234", "987"], "4", ",", [1234, 987]),
        (["1.234", "987"], "4", ".", [1.234, 987]),
        (["0,125", "0,667"], "4", None, [0.125, 0.667]),
        (["1.234.567", "1 200"], "4", None, [1234567, 1200]),
        (["−1,5e-3", "n/a"], "4", None, [-0.0015, None]),
        (["4.50", "3.25"], "4", None, [4.5, 3.25]),
        (["1.1", "1.10"], "4", None, None),
        (["1.10", "2.1"], "4", None, None),
        (["1", "1.0"], "4", None, None),
        (["007", "12"], "4", None, None),
        (["12345678901234567890123", "1"], "4", None, None),
        (["1.2.2024", "3"], "4", None, None),
    ],
)
def test_a_column_is_numbers_only_if_nothing_is_lost(file, cells, beside, decimal, expected):
    path = file("modifier;head;x;y\n" + "".join(f"tea;cup;{cell};{beside}\n" for cell in cells))
    assert cl.load_compounds(path, decimal=decimal)["x"].to_list() == (expected or cells)


def test_a_mark_that_may_be_either_is_not_guessed(file):
    path = file("modifier;head;r\ntea;cup;1,234\nfire;door;3\n")
    with pytest.warns(UserWarning, match="1,234.*decimal="):
        assert cl.load_compounds(path)["r"].to_list() == ["1,234", "3"]
    assert cl.load_compounds(path, decimal=",")["r"].to_list() == [1.234, 3]


def test_ratings_are_numbers_however_they_are_written(file):
    path = file("A,B,r,note\ntea,cup,4.50,x\nfire,door,4.5,y\n")
    options = {"columns": {"modifier": "A", "head": "B"}}
    assert cl.load_ratings(path, compound="r", **options)["compound_rating"].to_list() == [4.5, 4.5]
    with pytest.raises(cl.InputError, match="note holds text, such as 'x'"):
        cl.load_ratings(path, compound="note", **options)
    with pytest.raises(cl.InputError, match="come from none"):
        cl.load_ratings("wordnet", **options)


def test_no_one_judges_values_stand_beside_the_mean(file):
    path = file("modifier,head,judge,rating,n\ntea,cup,a,5,9\ntea,cup,b,3,9\nfire,door,a,2,7\n")
    with pytest.warns(UserWarning, match="3 rows are averaged into 2.*judge"):
        table = cl.load_ratings(path, compound="rating")
    assert table.select("judge", "rating", "compound_rating", "n").rows() == [(None, 4, 4, 9), ("a", 2, 2, 7)]


def test_a_workbooks_cells_are_as_they_were(workbook):
    header = ["modifier", "head", "code", "p", "n", "day", "time", "note"]
    row = ["tea", "cup", "1.10", 1.234e-12, 1234, date(2020, 1, 2), datetime(2020, 1, 2, 3, 4), "a\nb"]
    expected = ("1.10", 1.234e-12, 1234, "2020-01-02", "2020-01-02 03:04:00", "a\nb")
    path = workbook(Data=[header, row])
    assert cl.load_compounds(path.rename(path.with_suffix(".dat"))).row(0)[3:] == expected


def test_so_are_those_of_an_ods(tmp_path):
    def text(value):
        return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'

    number = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    rows = (
        map(text, ["modifier", "head", "code", "p", "n"]),
        [*map(text, ["tea", "cup", "1.10"]), number(1.234e-12), number(10)],
    )
    body = "".join(f"<table:table-row>{''.join(row)}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<office:body><table:table table:name="A">{body}</table:table></office:body>')
    assert cl.load_compounds(tmp_path / "a.ods").rows() == [("tea", "cup", "tea_cup", "1.10", 1.234e-12, 10)]


@pytest.mark.parametrize("rows", [[("modifier", "head"), *PAIRS], [["compound"], ["tea cup"], ["fire door"]]])
def test_a_sheet_that_is_left_out_is_named(workbook, rows):
    with pytest.warns(UserWarning, match="Only the sheet First is read, and not More"):
        assert pairs(workbook(First=rows, More=[("snow", "ball")], Empty=[])) == PAIRS


@pytest.mark.parametrize("header", [[], [("modifier", "head")]])
def test_a_legend_is_not_taken_for_the_table(workbook, header):
    legend = [("compound", "the whole word"), ("mean rating", "from 1 to 5")]
    path = workbook(Legend=legend, Data=[*header, *PAIRS])
    for sheet in (None, "Other", 3):
        with pytest.raises(cl.InputError, match=r"sheets Legend, Data.*sheet"):
            cl.load_compounds(path, sheet=sheet)
    columns = None if header else {"modifier": 1, "head": 2}
    assert [pairs(path, sheet=sheet, columns=columns) for sheet in ("Data", 2, "2")] == [PAIRS] * 3


def test_a_far_cell_takes_no_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["compound", "tea cup"])
        sheet.write(100_000, 16_000, " ")  # as a grid, over a billion cells
    tracemalloc.start()
    try:
        assert pairs(tmp_path / "far.xlsx") == PAIRS[:1]
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()


def test_a_long_table_is_whole_and_in_order(file):
    table = cl.load_compounds(file("modifier,head,n,\n" + "".join(f"a,b,{n},\n" for n in range(20_000)) + "a,b,0,x"))
    assert table["n"].to_list() == [*range(20_000), 0] and table["column_4"].drop_nulls().to_list() == ["x"]


words = st.text("abü,;\"'=-@ \t", min_size=1, max_size=6).map(lambda text: f"{text}a".lstrip("' \t"))
notes = st.text('ab1.,;"=\n\t ', max_size=8).map(lambda text: f"={text}a")
numbers = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.filterwarnings("ignore:.*look like rows")
@given(
    st.lists(
        st.tuples(words, words, words, notes, st.integers(-(2**63), 2**63 - 1), numbers, st.booleans()), min_size=1
    )
)
def test_what_export_table_writes_reads_back_the_same(tmp_path_factory, rows):
    table = pl.DataFrame(rows, ["modifier", "head", "compound", "note", "n", "x", "is_new"], orient="row")
    table = pl.concat(
        [table, table.head(1).with_columns(note=None, n=None, x=None, is_new=None)], how="vertical_relaxed"
    )
    found = cl.load_compounds(cl.export_table(table, tmp_path_factory.mktemp("export") / "table.csv"))
    assert found.schema == table.schema and found.rows() == table.rows()


@given(st.lists(notes.map(lambda text: text.replace("\t", " ")), min_size=1, max_size=5))
def test_so_does_any_note_between_tabs(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("tabs") / "table.txt"
    with path.open("w", encoding="utf-16", newline="") as file:
        csv.writer(file, "excel-tab").writerows([("a", "compound", "b"), *((own, "tea cup", own) for own in cells)])
    table = cl.load_compounds(path, encoding="utf-16")
    assert table["a"].to_list() == table["b"].to_list() == cells


def test_ladec_keeps_its_other_columns(mirror):
    table = cl.load_ratings("ladec")
    assert len(table) == 8372 and table.schema["Zipfvalue"] == table.schema["LSAc1stim"] == pl.Float64
    assert table.filter(compound="honeymoon")["stimlen"][0] == 9 and not is_automatic(table)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("cells", [("4.125", "3"), ("4,125", "3,000")])
def test_ratings_with_three_decimals_are_not_thousands(tmp_path, cells):
    (tmp_path / "a.tsv").write_text("modifier\thead\tmean\ntea\tcup\t{}\nfire\tdoor\t{}".format(*cells))
    assert cl.load_ratings(tmp_path / "a.tsv", compound="mean")["compound_rating"].to_list() == [4.125, 3]
