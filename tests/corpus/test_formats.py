"""Structured files give their text and years, or are refused. No tag, id or address becomes a word."""

import gzip
import json
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

import compoundlab as cl

TEXT = "We buy olive oil & bread."
WORDS = ["we buy olive_oil bread"]
TEI = """<?xml version="1.0" encoding="{encoding}"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt><title>Oils</title></titleStmt>
<publicationStmt><date>2019</date></publicationStmt><sourceDesc><bibl><date when="1950-03">March</date></bibl>
</sourceDesc></fileDesc></teiHeader><text><body><p>{text}</p></body></text></TEI>"""


@pytest.fixture
def corpus_of(tmp_path):
    def make(name, content, **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return cl.Corpus(tmp_path / name, compounds=["olive oil"], min_count=1, **options)

    return make


def tei(text, encoding="utf-8"):
    return TEI.format(text=text, encoding=encoding).encode(encoding)


def found(corpus):
    return corpus.compounds["frequency"].sum()


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("a.xml", tei("We buy <hi>olive</hi> oil &amp; bread."), {}),
        ("a.xml", tei("We buy ol<lb break='no'/>\nive\n   oil &amp; bread.", "utf-16"), {}),
        ("a.tei.gz", gzip.compress(tei("We <choice><sic>by</sic><corr>buy</corr></choice> olive oil, bread")), {}),
        (
            "a.xml",
            "<all><n><when>1950</when><say>We buy olive oil, bread</say></n></all>",
            {"text_field": "say", "year_field": "when"},
        ),
        (
            "a.xml",
            '<text year="1950">\n<s>\nWe\tPP\twe\nbuy\tVV\tbuy\nolive\tNN\tolive\n'
            "oil\tNN\toil\nbread\tNN\tbread\n</s>\n</text>",
            {"format": "vertical"},
        ),
        ("a.csv", f"id,year,text\n1,1950,{TEXT}", {}),
        ("a.csv", f'\ufeffID;Date;Text\r\n1;31.12.1950;"{TEXT}"\r\n;;\r\n', {}),
        ("a.csv", f"sep=;\nyear;text\n1950;{TEXT}", {}),
        (
            "a.tsv",
            f"Jahr\tRede\n1950\t{TEXT}".encode("utf-16"),
            {"encoding": "utf-16", "text_field": "Rede", "year_field": "Jahr"},
        ),
        ("a.jsonl", json.dumps({"body": TEXT, "at": "1950-01-02T10:00"}), {"text_field": "body", "year_field": "at"}),
        ("wiki-1950", f'<doc id="12" url="http://x?a&b" title="Oil">\n{TEXT}\n</doc>', {"format": "wikiextractor"}),
        ("news_1950-sentences.txt", f"1\t{TEXT}\n", {"format": "leipzig"}),
        ("speech1950.txt", TEXT, {"year_field": "filename"}),
    ],
)
@pytest.mark.filterwarnings("ignore:Passed over")
def test_the_text_alone_is_read_with_its_year(corpus_of, spelled, name, content, options):
    corpus = corpus_of(name, content, **options)
    assert spelled(corpus) == WORDS and corpus.years["year"].to_list() == [1950]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("wiki_00", f'<doc id="12" url="u" title="Oil">\n{TEXT}\n</doc>', 'format="wikiextractor"'),
        ("a.xml", '<text year="1950">\n<s>\nolive\tNN\tolive\noil\tNN\toil\n</s>\n</text>', 'format="vertical"'),
        ("a.txt", "olive\tNN\noil\tNN\n.\tSENT", 'format="vertical"'),
        ("a.txt", "1\tOlive oil is dear.\n2\tWe buy it.\n", 'format="leipzig"'),
        ("a.txt", f"id,year,text\n1,1950,{TEXT}", 'format="csv"'),
        ("a.txt", tei("We buy it."), 'format="xml"'),
        ("a.html", "<!DOCTYPE html><html><body><p>We buy it.<br></p></body></html>", "XML or HTML"),
        ("a.csv", f"id,speech\n1,{TEXT}", "text_field"),
        ("a.csv", 'text,year\n"We buy,1950\nThey sell,1951', "line 2 has a quote"),
        ("a.csv", "year,text\n1950,We buy, they sell", "line 2 has 3 cells"),
        ("a.xml", "<all><say>We buy</say></all>", "text_field: say"),
        ("a.xml", "<text>We buy\n<p>oil</text>", "line 2"),
        ("a.txt", "Käse".encode("cp1252"), "encoding="),
        ("a.txt", "Käse".encode("utf-16"), "encoding="),
    ],
)
def test_another_format_is_named(corpus_of, name, content, cause):
    with pytest.raises(cl.InputError, match=cause):
        corpus_of(name, content).count()


def test_xml_reads_no_other_file(corpus_of, tmp_path):
    (tmp_path / "other.txt").write_text("other words")
    with pytest.raises(cl.InputError, match="can't be read as XML"):
        corpus_of("a.xml", '<!DOCTYPE text [<!ENTITY x SYSTEM "other.txt">]><text>a &x;</text>').count()


def test_conll_with_spaces_and_a_mark_at_each_seam(corpus_of):
    sentence = "\ufeff# sent_id = 1\n1 olive olive NOUN _ _ 2 compound _ _\n2 oils oil NOUN _ _ 0 root _ _\n\n"
    assert (
        found(corpus_of("a.conll", sentence * 2)) == found(corpus_of("b.conllu", sentence.replace(" ", "\t") * 2)) == 2
    )


def test_what_is_passed_over_is_counted(corpus_of):
    corpus = corpus_of("a.csv", f"text,year\n{TEXT},1/2/50\n,1950\ntext,year\n{TEXT},1950")
    with pytest.warns(UserWarning, match=r"records without text \(1\)"):
        assert sorted(corpus.passed_over["count"]) == [1, 1, 1]


@pytest.mark.parametrize(
    ("names", "years"),
    [
        (["pg1661", "pg2097", "pg244"], [None]),
        (["pg1661", "pg1952"], [None]),
        (["1661-0", "1952-0"], [None]),
        (["0001", "1850", "1851"], [None]),
        (["1850_Smith", "1900_Jones"], [1850, 1900]),
        (["times-1901-05-03", "times-19020503"], [1901, 1902]),
    ],
)
def test_a_serial_number_is_no_year(tmp_path, names, years):
    for name in names:
        (tmp_path / f"{name}.txt").write_text(TEXT)
    assert cl.Corpus(tmp_path).years["year"].to_list() == years


def test_a_timeline_says_how_much_is_undated(corpus_of):
    records = [{"text": TEXT, "year": year} for year in [1900, 1950] * 20 + [None] * 360]
    with pytest.warns(UserWarning, match="90% of the corpus is undated"):
        cl.trace(corpus_of("a.jsonl", "\n".join(map(json.dumps, records))), 2, min_words=10)


PROSE = " ".join(f"The {'very ' * (n % 7)}old cook buys olive oil at the market." for n in range(200))


@given(st.integers(30, 120), st.integers(0, 300))
def test_wrapped_prose_is_joined_at_any_width_and_place(width, chapters):
    contents = "".join(f"Chapter {n}\n" for n in range(chapters))
    assert found(cl.Corpus.of(f"{contents}\n{textwrap.fill(PROSE, width)}", compounds=["olive oil"])) == 200


@pytest.mark.parametrize("broken", ["ol-\nive oil", "ol\xad\nive oil", "ol¬\nive oil", "ol\xadive oil", "olive-\noil"])
def test_a_word_broken_at_the_end_of_a_line_is_whole(corpus_of, spelled, broken):
    corpus = corpus_of("a.txt", f"All of the old cooks of the town buy {broken} for the ﬁre.")
    assert spelled(corpus) == ["all of the old cooks of the town buy olive_oil for the fire"]


def test_a_list_of_lines_is_not_taken_for_wrapped_prose(corpus_of):
    assert not found(
        corpus_of("a.txt", "the old tree in the garden is an olive\noil is dear this year in the town\n" * 50)
    )


def test_a_cleared_corpus_reads_its_files_as_they_are_now(tmp_path):
    (tmp_path / "a.txt").write_text("the red cat sat")
    corpus = cl.Corpus(tmp_path, compounds=["red cat"], min_count=1)
    assert "red_cat" in corpus.words["word"]
    (tmp_path / "a.txt").write_text("one fish")
    (tmp_path / "b.txt").write_text("swam")
    corpus.clear()
    for own in (corpus, cl.Corpus(tmp_path, compounds=["red cat"], min_count=1)):
        assert set(own.words["word"]) == {"one", "fish", "swam"}


def test_damaged_steps_are_made_again(corpus_of):
    corpus = corpus_of("a.txt", TEXT)
    words = corpus.count().words
    for part in corpus.work.glob("step-*/*"):
        part.write_bytes(b"")
        assert corpus_of("a.txt", TEXT).count().words == words


def test_nothing_made_from_a_corpus_replaces_it(corpus_of, tmp_path):
    corpus = corpus_of("a.csv", f"text\n{TEXT}")
    with pytest.raises(cl.InputError, match="would replace"):
        cl.export_table(corpus.words, tmp_path / "a.csv")
    assert TEXT in (tmp_path / "a.csv").read_text()
