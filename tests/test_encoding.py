import pytest
import torch

import compoundlab as cl
from compoundlab import encoding, pretrained

transformers = pytest.importorskip("transformers")
TEXTS = ["a gold mine of silver and copper", "gold mine", "the quarry , a gold mine", "gold mine"]
SPANS = [[(text.index("gold"), text.index("mine") + 4), (0, 1)] for text in TEXTS]


@pytest.fixture(params=["encoder", "causal", "encoder-decoder"])
def model(request, tiny_filler, tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "has_fast_bfloat16", lambda device: False)
    if request.param == "encoder":
        return tiny_filler
    (tokenizer := transformers.AutoTokenizer.from_pretrained(tiny_filler)).save_pretrained(tmp_path)
    config = transformers.GPT2Config(vocab_size=len(tokenizer), n_embd=16, n_layer=3, n_head=2)
    if request.param != "causal":
        config = transformers.T5Config(vocab_size=len(tokenizer), d_model=16, d_kv=4, d_ff=8, num_layers=3, num_heads=2)
    transformers.AutoModel.from_config(config).save_pretrained(tmp_path)
    return str(tmp_path)


@pytest.mark.parametrize("layers", [[0], [2, 1], [0, -1]])
def test_the_vectors_are_those_of_a_plain_loop(model, layers):
    plain, tokenizer = pretrained.load_pretrained(model, "AutoTokenizer")
    plain, expected = plain.get_encoder() if plain.config.is_encoder_decoder else plain, []
    for text, spans in zip(TEXTS, SPANS, strict=True):
        pieces = tokenizer(text, return_tensors="pt")
        states = torch.cat(plain(**pieces, output_hidden_states=True).hidden_states)[layers]
        expected += [states[:, pieces.char_to_token(a) : pieces.char_to_token(b - 1) + 1].mean(1) for a, b in spans]
    torch.testing.assert_close(
        encoding.encode_spans(model, TEXTS, SPANS, layers), torch.stack(expected), atol=1e-4, rtol=0
    )


def test_an_interrupted_run_goes_on(tiny_filler, monkeypatch):
    texts, encode, done = [f"gold mine {n}" for n in range(6)], encoding._encoded, []

    def interrupted_once(*given):
        done.append(given[2])
        if len(done) == 3:
            raise KeyboardInterrupt
        return encode(*given)

    monkeypatch.setattr(encoding, "SHARD", 2)
    monkeypatch.setattr(encoding, "_encoded", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        encoding.encode_spans(tiny_filler, texts, [[(0, 9)]] * 6, [1])
    assert encoding.encode_spans(tiny_filler, texts, [[(0, 9)]] * 6, [1]).shape == (6, 1, 16)
    assert len(done) == 4 and done[3] == done[2]


def test_a_layer_that_it_lacks(tiny_filler):
    with pytest.raises(cl.InputError, match="0 to 3, and no layer 4"):
        encoding.encode_spans(tiny_filler, TEXTS, SPANS, [4])
