import polars as pl
import pytest

import compoundlab as cl

CONLLU = {
    "X and other Y": [
        "cats cat NOUN 0 root",
        "and and CCONJ 4 cc",
        "other other ADJ 4 amod",
        "animals animal NOUN 1 conj",
    ],
    "Y such as X": ["animals animal NOUN 0 root", "such such ADJ 4 case", "as as ADP 2 fixed", "cats cat NOUN 1 nmod"],
    "X is a Y": ["cats cat NOUN 3 nsubj", "are be AUX 3 cop", "animals animal NOUN 0 root"],
    None: ["cats cat NOUN 0 root", "and and CCONJ 3 cc", "animals animal NOUN 1 conj"],
}


@pytest.mark.parametrize("pattern", CONLLU)
def test_hearsts_patterns_in_conllu(tmp_path, pattern):
    words = (line.split() for line in CONLLU[pattern])
    lines = ["\t".join([str(n), *own[:3], "_", "_", *own[3:], "_", "_"]) for n, own in enumerate(words, 1)]
    (file := tmp_path / "text.conllu").write_text("\n".join(lines) + "\n")
    paths = cl.load_paths(cl.Corpus(file, min_count=1).paths([("cat", "animal")], satellites=True))
    assert paths.between("cats", "animal")["hearst"].to_list() == [pattern]
    assert paths.between("animal", "cat")["hearst"].to_list() == [None]


def test_a_path_is_turned_round_for_the_other_order():
    path = "X/noun/nsubj/↑ be/other/ROOT/• Y/noun/attr/↓"
    paths = cl.load_paths(pl.DataFrame({"x": ["cat"], "y": ["animal"], "path": [path], "count": [2]}))
    assert paths.between("cat", "animal")["path"].to_list() == [path]
    assert paths.between("animal", "cat").row(0)[1:3] == (2, "X ←attr be nsubj→ Y")
    assert paths.between("cat", "zork").is_empty()


def test_the_embedded_paths_signal_relations():
    assert ("dog", "animal") in cl.load_paths().hearst().head(20).select("x", "y").rows()
    split = cl.relation_split("wordnet")
    shares = dict(cl.path_coverage(split.train).table.select("name", "share").rows())
    assert shares["hypernym"] > 3 * shares["unrelated"]
    signals = cl.signalling_paths(cl.fit_relations(split.train, split.dev, "snow"), k=5)
    assert "X ←pobj as ←prep Y" in signals.filter(relation="hypernym")["path"]
