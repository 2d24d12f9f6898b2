import os
import random
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import torch
from driver import CHROMIUM
from hypothesis import settings

import compoundlab as cl
from compoundlab.errors import Unavailable
from compoundlab.pretrained import load_pretrained
from compoundlab.sentences import evidence, weights

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gensim") and not find_spec("gensim"):
        pytest.skip("gensim is not installed; environment.yml has it")
    if item.get_closest_marker("browser") and CHROMIUM is None:
        pytest.skip("no Chromium on PATH or in COMPOUNDLAB_CHROMIUM")


@pytest.fixture(scope="session")
def make_toy():
    """Makes a toy space in which a compound is a noisy function of its parts."""

    def make(seed=0, n=500, dimensions=16, name="toy"):
        rng = torch.Generator().manual_seed(seed)
        simple = torch.nn.functional.normalize(torch.randn(40, dimensions, generator=rng))
        pairs = torch.randperm(1600, generator=rng)[:n]
        u, v = simple[pairs // 40], simple[pairs % 40]
        turn = torch.randn(dimensions, dimensions, generator=rng) / dimensions**0.5
        observed = 0.3 * u + v + 0.8 * u @ turn + 0.05 * torch.randn(n, dimensions, generator=rng)
        rows = [(f"w{p // 40}", f"w{p % 40}", f"w{p // 40}_w{p % 40}") for p in pairs.tolist()]
        compounds = pl.DataFrame(rows, ["modifier", "head", "compound"], orient="row")
        words = [f"w{at}" for at in range(40)] + compounds["compound"].to_list()
        return cl.Space(words, torch.cat([simple, observed]), name=name, compounds=compounds)

    return make


@pytest.fixture(scope="session")
def toy(make_toy):
    return make_toy()


@pytest.fixture(scope="session")
def toy_split(toy):
    return cl.make_split(toy.compounds)


@pytest.fixture(scope="session")
def english():
    return cl.load_space("en-wiki")


@pytest.fixture(scope="session")
def mirror():
    folder = Path(os.environ.get("COMPOUNDLAB_MIRROR", "no mirror"))
    if not (folder / "manifest.tsv").is_file():
        pytest.skip("COMPOUNDLAB_MIRROR does not name a folder of gold sets")
    return folder


@pytest.fixture(scope="session")
def wordnet():
    from compoundlab.words.wordnet import WordNet

    folder = Path(os.environ.get("WNSEARCHDIR", "/usr/share/wordnet"))
    if not (folder / "data.noun").is_file():
        pytest.skip("WordNet is not installed; WNSEARCHDIR names its folder")
    return WordNet(folder)


@pytest.fixture(scope="session")
def german():
    return cl.load_space("de-wiki")


@pytest.fixture(scope="session")
def spelled():
    """Gives a corpus's joined text, a string a line."""

    def lines(corpus):
        words = corpus.joined.words["word"]
        texts = corpus.joined.texts("Reading")
        found = (" ".join(words[text.words[a:b]]) for text in texts for a, b in pairwise(text.lines))
        return [line for line in found if line]

    return lines


@pytest.fixture(scope="session")
def topics():
    """Toy text about food and about cars."""
    rng = random.Random(0)
    words = [["olive oil", "butter", "olive", "oil", "salt"], ["race cars", "wheel", "race", "car", "road"]]
    lines = [", ".join(rng.choices(rng.choice(words), k=8)) + "." for _ in range(3000)] + ["A rare bird."]
    return cl.Corpus.of(lines, "topics", min_count=5, compounds=["Olive oil", "race car", "rare bird"])


@pytest.fixture(scope="session")
def sotu():
    return cl.Corpus("sotu")


@pytest.fixture(scope="session")
def tagger():
    if not find_spec("en_core_web_sm"):
        pytest.skip("spaCy's pipeline en_core_web_sm is not installed")
    return "en_core_web_sm"


@pytest.fixture(scope="session")
def fasttext():
    try:
        return cl.load_space("de_core_news_lg")
    except cl.InputError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def labelled(toy):
    """A toy split in which the head decides the relation, and the modifier a second label."""
    number = {side: pl.col(side).str.slice(1).cast(int) for side in ("modifier", "head")}
    table = toy.compounds.with_columns(relation=pl.format("R{}", number["head"] % 3), side=number["modifier"] % 2)
    return cl.make_split(table)


@pytest.fixture(scope="session")
def toy_paraphrases(toy):
    """The pattern follows the head: w0 for even ones, and otherwise w1 w2."""
    is_even = pl.col("head").str.slice(1).cast(int) % 2 == 0
    return toy.compounds.select(
        "modifier", "head", pattern=pl.when(is_even).then(pl.lit("w0")).otherwise(pl.lit("w1 w2"))
    )


@pytest.fixture(scope="session")
def toy_paths(toy):
    """Each pair's one path tells the remainder of its head's number."""
    path = pl.format("X/noun/pobj/↑ w{}/other/prep/↑ Y/noun/ROOT/•", pl.col("head").str.slice(1).cast(int) % 3)
    return toy.compounds.select(x="modifier", y="head", path=path, count=1).filter(
        ~pl.concat_str("x", "y").is_in(pl.concat_str("y", "x").implode())
    )


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of an untrained BERT that knows the toy words."""
    transformers, folder = pytest.importorskip("transformers"), tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", *(f"w{at}" for at in range(40))]
    (folder / "vocab.txt").write_text("\n".join(words))
    sizes = {"hidden_size": 32, "num_hidden_layers": 6, "num_attention_heads": 2, "intermediate_size": 32}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def real_encoder():
    try:
        load_pretrained(evidence.ENGLISH.model, "AutoTokenizer", True)
    except Unavailable as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def tiny_filler(tmp_path_factory):
    """The folder of an untrained RoBERTa that can fill a gap, with a few whole words among its pieces."""
    transformers, folder = pytest.importorskip("transformers"), tmp_path_factory.mktemp("filler")
    text = ["a gold mine of treasure in the quarry , a factory , a library or a mountain of silver and copper"] * 9
    special = {piece: at for at, piece in enumerate(["<s>", "<pad>", "</s>", "<unk>", "<mask>"])}
    tokenizer = transformers.RobertaTokenizer(special, []).train_new_from_iterator(text, 400, show_progress=False)
    tokenizer.save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        config = transformers.RobertaConfig(vocab_size=len(tokenizer), max_position_embeddings=514, **sizes)
        transformers.RobertaForMaskedLM(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture
def tiny_judge(tiny_filler, monkeypatch):
    """Sentences are judged by that model, and by weights that only know a name."""
    for name in ("ENGLISH", "MULTILINGUAL"):
        monkeypatch.setattr(evidence, name, evidence.Encoder(tiny_filler, 2, 3))
    made = np.zeros((weights.FOLDS, evidence.N_MARKS + evidence.N_COSINES + 16 + 1))
    made[:, 0], made[:, -1] = 9, -2
    monkeypatch.setattr(weights, "embedded", lambda encoder: made)
