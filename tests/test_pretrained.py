import os
import shutil

import pytest

import compoundlab as cl
from compoundlab.pretrained import embed_texts


def test_a_model_without_its_tokenizer_is_refused(tiny_encoder, tmp_path):
    folder = shutil.copytree(tiny_encoder, tmp_path / "bare", ignore=shutil.ignore_patterns("vocab.txt"))
    with pytest.raises(cl.InputError, match="tokenizer.json"):
        embed_texts(str(folder), ["w1", "w2"])


def test_no_web_service_is_asked_to_convert_a_model(tiny_encoder, tmp_path, monkeypatch):
    monkeypatch.delenv("DISABLE_SAFETENSORS_CONVERSION", raising=False)
    folder = shutil.copytree(tiny_encoder, tmp_path / "pickled", ignore=shutil.ignore_patterns("*.safetensors"))
    with pytest.raises(cl.InputError, match="safetensors"):
        embed_texts(str(folder), ["w1"])
    assert os.environ["DISABLE_SAFETENSORS_CONVERSION"] == "1"
