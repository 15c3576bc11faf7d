"""Whether embeddings of the code and the suggestion help. MiniLM stands in for CodeBERTa."""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from sklearn.decomposition import PCA
from tokenizers import Tokenizer

from benchmarks.gate_folds import Data, adding, gain_of, ours, out_of_fold
from reticent.learn.search import Floats
from reticent.telemetry.table import Table

MODEL = "Xenova/all-MiniLM-L6-v2"
CHARS = 160
COMPONENTS = 16
"""All 768 numbers would be about as many as the Copilot study has rows."""


def embed(texts: list[str]) -> Floats:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)

    def one(text: str) -> Floats:
        ids = np.array([tokenizer.encode(text, padding=None).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(0)
        return mean / np.linalg.norm(mean)

    return np.array([one(text) for text in texts])


def embeddings_gain(data: Data, baseline: Floats) -> str:
    events = [event for own in data.events.values() for event in own if event.scored]
    vectors = np.c_[
        embed([event.pause.prefix[-CHARS:] for event in events]),
        embed([event.suggestion.text[:CHARS] for event in events]),
    ]
    table = Table(
        data.table.columns | {"vector": vectors}, data.table.feature_names, data.table.features
    )

    def method(train: Table, test: Table) -> Floats:
        reducer = PCA(COMPONENTS, random_state=0).fit(train["vector"])
        return ours()(
            *(
                adding(each, "embedding", reducer.transform(each["vector"]))
                for each in (train, test)
            )
        )

    return f"{gain_of(table, out_of_fold(table, method), baseline):+.3f}"
