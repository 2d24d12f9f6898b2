import random

import pytest
import torch

import compoundlab as cl


def corpus_about(compound):
    """Toy text in which the words w0 to w9 keep to two topics."""
    rng = random.Random(0)
    lines = [" ".join(f"w{rng.randrange(5) + 5 * (at % 2)}" for _ in range(6)) for at in range(60)]
    text = [line.replace("w0", compound) for line in lines] + ["rare w1 w2"]
    return cl.Corpus.of(
        [line.translate(str.maketrans("0123456789", "abcdefghij")) for line in text], compounds=[compound]
    )


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    transformers, folder = pytest.importorskip("transformers"), tmp_path_factory.mktemp("masked")
    words = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        "[MASK]",
        "red",
        "tape",
        "blue",
        "moon",
        *(f"w{c}" for c in "abcdefghij"),
    ]
    (folder / "vocab.txt").write_text("\n".join(words))
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        config = transformers.BertConfig(vocab_size=len(words), initializer_range=0.5, **sizes)
        transformers.BertModel(config).save_pretrained(folder)
    return folder


def test_the_spelling_never_reaches_the_vector(encoder):
    def mean_state(compound):
        corpus = corpus_about(compound)
        rows = corpus.words.with_row_index().filter(word=compound.replace(" ", "_"))["index"].cast(int).to_numpy()
        return cl.Masked(encoder, occurrences=1000)._means(corpus, rows, str(encoder))

    torch.testing.assert_close(mean_state("red tape"), mean_state("blue moon"), atol=0.01, rtol=0)


def test_a_blend_estimates_the_words_that_a_method_lacks(encoder):
    corpus, masked = corpus_about("red tape"), cl.Masked(encoder, dimensions=4, min_count=5)
    assert "rare" not in cl.build_space(corpus, masked)
    space = cl.build_space(corpus, cl.Blend([cl.Counts(dimensions=4), masked], dimensions=6))
    assert space.kind == "whole-word" and space.similarity("rare", "wb") > space.similarity("rare", "wh")
    assert [method["method"] for method in space.provenance["methods"]] == ["counts", "masked"]
