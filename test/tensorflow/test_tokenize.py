"""Token ids against Python's tokenizers."""

import json
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from driver import (
    RAGGED,
    REAL,
    convert,
    needs_shared,
    notices,
    refusal,
    repeats,
    rows_of,
    write,
    write_jsonl,
)

BERT, GPT2 = "google-bert/bert-base-uncased", "openai-community/gpt2"
TEXTS = [
    "Héllo, naïve Ångström café!",
    "e\u0301 👩‍👩‍👧 🙂🇩🇪 ﬁn İstanbul ß",
    "  two  spaces\tand\u00a0more\u2029 ",
    "東京タワー and Привет",
    "",
    "a [SEP] b <|endoftext|> don't " + "x" * 120,
    "long " * 600,
]


def theirs(name):
    return Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))


def spread(tokenizer, words, tags):
    encoding = tokenizer.encode(words, is_pretokenized=True)
    places = encoding.word_ids
    firsts = [word if word not in places[:at] else None for at, word in enumerate(places)]
    return encoding.ids, [-100 if word is None else tags[word] for word in firsts]


@pytest.mark.parametrize(("name", "pad"), [(BERT, 0), (GPT2, 50256)])
def test_ids_are_those_of_tokenizers(tmp_path, name, pad):
    tokenizer, of_words = theirs(name), AutoTokenizer.from_pretrained(name, add_prefix_space=True)
    rows = [{"text": text, "words": text.split(" ")} for text in TEXTS]
    flags = ["--transform", f"text=tokenize:{name}", "--transform", f"words=tokenize:{name}"]
    for row, got in zip(
        rows, rows_of(convert(write_jsonl(tmp_path / "a.jsonl", rows), *flags)), strict=True
    ):
        for column in row:
            if column == "words":
                ids = of_words(row[column], is_split_into_words=True)["input_ids"]
            else:
                ids = tokenizer.encode(row[column]).ids
            assert got[column] == ids + [pad] * (len(got[column]) - len(ids))
            assert got[f"{column}_length"] == len(ids)


def test_a_files_own_truncation_is_off_and_its_pad_id_is_used(tmp_path):
    settings = json.loads(Path(hf_hub_download(BERT, "tokenizer.json")).read_bytes())
    settings["truncation"] = {
        "direction": "Right",
        "max_length": 4,
        "strategy": "LongestFirst",
        "stride": 0,
    }
    settings["padding"] = {
        "strategy": {"Fixed": 9},
        "direction": "Right",
        "pad_to_multiple_of": None,
        "pad_id": 7,
        "pad_type_id": 0,
        "pad_token": "[unused6]",
    }
    file = tmp_path / "tokenizer.json"
    file.write_text(json.dumps(settings))
    (tmp_path / "a.txt").write_text("one two three four\nfive\n")
    folder = convert(tmp_path / "a.txt", "--transform", f"text=tokenize:{tmp_path}")
    assert [row["text"] for row in rows_of(folder)] == [
        [101, 2028, 2048, 2093, 2176, 102],
        [101, 2274, 102, 7, 7, 7],
    ]
    assert repeats(folder)
    file.write_text(json.dumps({**settings, "normalizer": None}))
    with pytest.raises(
        AssertionError, match="is not the tokenizer that the pipeline was made with"
    ):
        repeats(folder)


@pytest.mark.parametrize("overflow", ["keep-start", "keep-end"])
def test_tags_follow_their_words_and_a_cut_keeps_the_special_tokens(tmp_path, overflow):
    rows = [
        {"words": ["Unaffable", "tailors", "hem", "linen", "quickly"], "tags": [1, 2, 3, 4, 5]},
        {"words": ["\u200b", "Hi"], "tags": [6, 7]},
    ]
    flags = ["--transform", f"words=tokenize:{BERT}", "--length", 6, "--overflow", overflow]
    folder = convert(write_jsonl(tmp_path / "a.jsonl", rows), *flags)
    long, short = rows_of(folder)
    for got, whole in zip([long["words"], long["tags"]], spread(theirs(BERT), *rows[0].values())):
        assert got == (
            whole[:5] + whole[-1:] if overflow == "keep-start" else whole[:1] + whole[-5:]
        )
    assert (short["words"], short["tags"]) == ([101, 7632, 102, 0, 0, 0], [-100, 7] + [-100] * 4)
    assert '1 word of "words" gave no token' in notices(folder)
    assert repeats(folder)


def test_a_row_with_too_few_tags_is_a_bad_row(tmp_path):
    rows = [{"words": ["a"] * n, "tags": [1] * n} for n in range(1, 20)] + [
        {"words": ["a"], "tags": []}
    ]
    source = write_jsonl(tmp_path / "a.jsonl", rows)
    flags = ["--transform", f"words=tokenize:{BERT}"]
    assert 'line 20: "words" has 1 word, but "tags" has 0' in refusal(source, *flags)
    assert rows_of(convert(source, *flags, "--group", "none", *RAGGED))[0]["tags"] == [1]


@needs_shared
def test_skillspan_becomes_bert_ids_with_aligned_tags_in_one_command(tmp_path):
    source = REAL / "skillspan_dev.json"
    folder = write(tmp_path, "convert", source, "--transform", "tokens=tokenize:bert-base-uncased")
    tokenizer = theirs(BERT)
    rows = [json.loads(line) for line in source.read_bytes().splitlines()]
    for row, got in zip(rows, rows_of(folder), strict=True):
        for column in ["tags_skill", "tags_knowledge"]:
            ids, tags = spread(tokenizer, row["tokens"], ["BIO".index(tag) for tag in row[column]])
            padding = len(got["tokens"]) - len(ids)
            assert (got["tokens"], got[column]) == (ids + [0] * padding, tags + [-100] * padding)
