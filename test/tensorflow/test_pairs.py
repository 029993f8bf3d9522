"""Pairs, answer spans and tokenizer_config.json against transformers."""

import json
import random
import shutil

import pytest
from huggingface_hub import hf_hub_download
from transformers import AutoTokenizer

from driver import REAL, heads, needs_shared, write_jsonl

BERT, ROBERTA = "google-bert/bert-base-uncased", "FacebookAI/roberta-base"
GPT2, T5 = "openai-community/gpt2", "google-t5/t5-small"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WORDS = ["the", "Café", "naïve", "42", "😀", "unaffable", "東京", "don't", "(a)", "river,", "Oslo"]


def sentence(rng, most):
    return " ".join(rng.choices(WORDS, k=rng.randint(1, most)))


@pytest.mark.parametrize("name", [BERT, ROBERTA, T5])
def test_pairs_windows_and_answers_are_those_of_transformers(tmp_path, name):
    rng, tokenizer = random.Random(0), AutoTokenizer.from_pretrained(name)
    rows = []
    for _ in range(60):
        before, answer = sentence(rng, 30) + " ", sentence(rng, 2)
        context = f"{before}{answer} {sentence(rng, 30)}"
        rows.append({"q": sentence(rng, 3), "c": context, "t": answer, "s": len(before)})
    source = write_jsonl(tmp_path / "a.jsonl", rows)
    spans = {"pair": ["q", "c"], "length": 48, "overlap": 9, "answer": {"text": "t", "start": "s"}}
    cuts = [(pair, length) for pair in (["q", "c"], ["c", "t"], ["c", "c"]) for length in (9, 12)]
    steps = [spans, *({"pair": pair, "length": length} for pair, length in cuts)]
    jobs = [{"sources": source, "steps": [{"tokenize": {"path": name, **own}}]} for own in steps]
    windows, *pairs = [own["rows"] for own in heads(jobs)]

    def theirs(pair, **options):
        texts = [[row[key] for row in rows] for key in pair]
        return tokenizer(*texts, return_token_type_ids=True, **options)

    def check_ids(found, wanted):
        for key in "input_ids", "token_type_ids":
            assert [row[key] for row in found] == wanted[key]

    for found, (pair, length) in zip(pairs, cuts, strict=True):
        check_ids(found, theirs(pair, truncation="longest_first", max_length=length))
    options = {"truncation": "only_second", "max_length": 48, "stride": 9}
    wanted = theirs(["q", "c"], return_overflowing_tokens=True, **options)
    if name == T5:
        # T5 has the one type 0, but the library gives 1 to the text of all windows but the first.
        wanted["token_type_ids"] = [[0] * len(ids) for ids in wanted["input_ids"]]
    check_ids(windows, wanted)

    whole = tokenizer(
        [row["c"] for row in rows], add_special_tokens=False, return_offsets_mapping=True
    )
    for window, encoding, number in zip(
        windows, wanted.encodings, wanted["overflow_to_sample_mapping"]
    ):
        start, end = rows[number]["s"], rows[number]["s"] + len(rows[number]["t"])
        places = [
            at
            for at, (low, high) in enumerate(encoding.offsets)
            if encoding.sequence_ids[at] == 1 and high > start and low < end
        ]
        tokens = sum(high > start and low < end for low, high in whole["offset_mapping"][number])
        positions = (places[0], places[-1]) if len(places) == tokens else (0, 0)
        assert (window["start_positions"], window["end_positions"]) == positions


def added(content, **flags):
    plain = dict.fromkeys(["lstrip", "rstrip", "normalized", "single_word"], False)
    return {"content": content, **plain, "special": True, **flags}


LLAMA_2 = {
    "normalizer": {
        "type": "Sequence",
        "normalizers": [
            {"type": "Prepend", "prepend": "▁"},
            {"type": "Replace", "pattern": {"String": " "}, "content": "▁"},
        ],
    },
    "added_tokens": [{"id": at, **added(own)} for at, own in enumerate(["<unk>", "<s>", "</s>"])],
    "model": {
        "type": "BPE",
        "vocab": {own: at for at, own in enumerate(["<unk>", "<s>", "</s>", "▁", "a", "▁a"])},
        "merges": [["▁", "a"]],
    },
}
CONFIGS = [
    (BERT, {"tokenizer_class": "BertTokenizer", "do_lower_case": False}, None),
    (
        BERT,
        {
            "tokenizer_class": "BertTokenizer",
            "strip_accents": False,
            "tokenize_chinese_chars": False,
        },
        None,
    ),
    (BERT, {"tokenizer_class": "PreTrainedTokenizerFast", "do_lower_case": False}, None),
    (GPT2, {"tokenizer_class": "GPT2Tokenizer", "add_prefix_space": True}, None),
    (
        GPT2,
        {
            "tokenizer_class": "GPT2Tokenizer",
            "pad_token": "<new>",
            "additional_special_tokens": ["<b>"],
        },
        None,
    ),
    (
        GPT2,
        {
            "tokenizer_class": "GPT2Tokenizer",
            "added_tokens_decoder": {
                "50256": added("<|endoftext|>"),
                "50257": added("<b>", rstrip=True),
                "50258": added("<new>", special=False, lstrip=True),
            },
        },
        None,
    ),
    (ROBERTA, {"tokenizer_class": "RobertaTokenizer", "add_prefix_space": True}, None),
    (SMOL, {"tokenizer_class": "GPT2Tokenizer"}, "llama"),
    (LLAMA_2, {"tokenizer_class": "LlamaTokenizer"}, "llama"),
    (LLAMA_2, {"tokenizer_class": "LlamaTokenizer", "legacy": True}, "llama"),
    (LLAMA_2, {"tokenizer_class": "LlamaTokenizer", "add_prefix_space": False}, None),
    (LLAMA_2, {"tokenizer_class": "LlamaTokenizer"}, "phi3"),
]


def test_a_tokenizers_config_counts_as_it_does_in_transformers(tmp_path):
    texts = ["Hello Café 東京", "a <new> <b>  a</s>a a", " a\n\n1.  2"]
    source = write_jsonl(tmp_path / "a.jsonl", [{"text": text} for text in texts])
    folders = [tmp_path / str(number) for number in range(len(CONFIGS))]
    for folder, (base, config, model_type) in zip(folders, CONFIGS):
        folder.mkdir()
        if isinstance(base, str):
            shutil.copy(hf_hub_download(base, "tokenizer.json"), folder)
        else:
            (folder / "tokenizer.json").write_text(json.dumps(base))
        (folder / "tokenizer_config.json").write_text(json.dumps(config))
        if model_type:
            (folder / "config.json").write_text(json.dumps({"model_type": model_type}))
    steps = [[{"tokenize": {"path": folder, "column": "text"}}] for folder in folders]
    for folder, found in zip(folders, heads({"sources": source, "steps": own} for own in steps)):
        wanted = AutoTokenizer.from_pretrained(folder)(texts)["input_ids"]
        assert [row["text"] for row in found["rows"]] == wanted, CONFIGS[int(folder.name)][1:]


def test_eos_ends_each_row_once(tmp_path):
    source = write_jsonl(tmp_path / "a.jsonl", [{"text": "a b"}])
    steps = [
        {"tokenize": {"path": name, "column": "text", "eos": True}} for name in (GPT2, T5, BERT)
    ]
    gpt2, t5, bert = heads({"sources": source, "steps": [step]} for step in steps)
    assert gpt2["rows"][0]["text"] == [64, 275, 50256]
    assert t5["rows"][0]["text"] == AutoTokenizer.from_pretrained(T5)("a b")["input_ids"]
    assert "has no end-of-text token" in bert["error"]


@needs_shared
def test_squads_nesting_becomes_spans_that_hold_its_answers():
    source, tokenizer = (
        REAL.parent / "raw/squad_sample.json",
        AutoTokenizer.from_pretrained(ROBERTA),
    )
    answer = {"text": "paragraphs/qas/answers/text", "start": "paragraphs/qas/answers/answer_start"}
    pair = ["paragraphs/qas/question", "paragraphs/context"]
    step = {"path": ROBERTA, "pair": pair, "length": 96, "overlap": 32, "answer": answer}
    steps = ["explode: paragraphs", "explode: paragraphs/qas", {"tokenize": step}]
    (found,) = heads([{"sources": source, "steps": steps}])
    spans = {}
    for row in found["rows"]:
        tokens = row["input_ids"][row["start_positions"] : row["end_positions"] + 1]
        own = spans.setdefault(row["paragraphs/qas/id"], set())
        own |= {tokenizer.decode(tokens).strip()} - {"<s>"}
    articles = json.loads(source.read_bytes())["data"]
    questions = [qa for own in articles for part in own["paragraphs"] for qa in part["qas"]]
    assert spans == {qa["id"]: {own["text"] for own in qa["answers"][:1]} for qa in questions}
