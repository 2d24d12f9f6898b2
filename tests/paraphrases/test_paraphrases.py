import polars as pl
import pytest
import torch

import compoundlab as cl
from compoundlab.paraphrases.scoring import overlaps
from compoundlab.paraphrases.semeval import BASELINE


@pytest.fixture(scope="module")
def paraphraser(toy, toy_paraphrases):
    return cl.Paraphraser(toy_paraphrases, toy)


def test_mining_by_hand():
    lines = ["I like apple cake.", "A cake made of fresh apples.", "The cake is made of apples.", "Cake with apples!"]
    lines += ["A cake for the apple festival.", "I ate cake", "of apples.", "Cake, with apples.", "A cake for dogs."]
    corpus = cl.Corpus.of(lines)
    assert cl.mine_paraphrases(corpus, min_count=1).drop("weight").rows() == [
        ("apple", "cake", "made of", 2),
        ("apple", "cake", "with", 1),
    ]
    assert cl.mine_paraphrases(corpus, pl.DataFrame({"modifier": ["Dogs"], "head": ["cake"]}))["pattern"].to_list() == [
        "for"
    ]


def test_overlap_by_hand():
    found = overlaps(
        ["cake of the apple", "cake for apple", "cake of apples"], ["a cake of apple", "cake made of apple"]
    )
    plural = (10 / 11) ** 2
    assert found.ravel().tolist() == pytest.approx([1, 5 / 20, 0, 0, (7 + 3 * plural) / 10, (3 + 2 * plural) / 20])


def test_the_two_modes_by_hand():
    def lists(*texts, **more):
        return pl.DataFrame({"modifier": "apple", "head": "cake", "paraphrase": texts, **more})

    gold = lists("cake of apple", "cake with apple", "cake from apple", count=[3, 1, 1])
    found = cl.score_paraphrases(lists("cake with apple", "cake of apple", "cake of the apple"), gold)
    assert found.row(0)[2:] == pytest.approx((100 * (8 / 9 + 1) / 2.5, 100 * (8 / 9 + 1) / 2, 2))


def test_the_baseline_is_near_its_published_scores(mirror):
    test = cl.load_gold("semeval2013").filter(part="test")
    system = (
        test.select("modifier", "head")
        .unique()
        .join(pl.DataFrame({"pattern": BASELINE}), how="cross", maintain_order="left_right")
    )
    assert cl.score_paraphrases(system, test).mean().row(0)[2:4] == pytest.approx((13.8, 40.6), abs=2)


def test_any_one_slot_is_filled(paraphraser, toy, toy_paraphrases):
    assert [paraphraser.fill("w5", head).table["pattern"][0] for head in ("w8", "w9")] == ["w0", "w1 w2"]
    assert all(int(word[1:]) % 2 for word in paraphraser.fill("w5", pattern="w1 w2", k=3).table["head"])
    assert "w8" not in paraphraser.fill(head="w8", pattern="w0", k=39).table["modifier"]
    assert cl.Paraphraser(toy_paraphrases, toy).fill("w5", "w8").table.equals(paraphraser.fill("w5", "w8").table)
    for slots, message in ((("w1", " "), "two of the three"), (("w1", "w2", "w0"), "two of"), (("w1", "zork"), "zork")):
        with pytest.raises(cl.InputError, match=message):
            paraphraser.fill(*slots)


@pytest.mark.parametrize("method", ["none", "pairwise", "analogy"])
def test_a_ranker_learns_peoples_lists(paraphraser, toy_paraphrases, method):
    gold = toy_paraphrases.filter(~pl.any_horizontal(pl.col("modifier", "head").is_in(["w0", "w1", "w2"])))
    ranker, test = cl.fit_ranker(paraphraser, gold.head(60), method), gold.tail(30)
    assert cl.score_paraphrases(ranker.paraphrase(test), test)["isomorphic"].mean() > 85


def test_the_paraphrase_encoder(toy, toy_split, toy_paraphrases, tmp_path):
    model = cl.fit("paraphrase", toy, toy_split, paraphrases=toy_paraphrases)
    assert model.history[-1]["train_loss"] < model.history[0]["train_loss"]
    torch.testing.assert_close(model.encode(["w3 w4", "w1 w2 w3 w4"])[0], model.compose("w3", "w4"))
    model.save(tmp_path / "model")
    assert torch.equal(cl.load_model(tmp_path / "model", toy).encode("w1 w2 w3"), model.encode("w1 w2 w3"))
    with pytest.raises(cl.InputError, match="No training compound has paraphrases"):
        cl.fit("paraphrase", toy, toy_split)


def test_the_paraphrase_encoder_explores_a_phrase_which_gets_no_verdict():
    found = cl.explore("oil made from olives", "en-wiki", "paraphrase", k=20)
    assert "olive_oil" in found.table["word"] and found.judgement["verdict"] is None


def test_a_pattern_that_only_lists_is_no_paraphrase():
    corpus = cl.Corpus.of(["Fruit like apples.", "Fruit including apples.", "Fruit with apples."])
    pairs = pl.DataFrame({"modifier": ["apple"], "head": ["fruit"]})
    assert cl.mine_paraphrases(corpus, pairs)["pattern"].to_list() == ["with"]
