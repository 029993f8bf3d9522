"""export prepare, against the loader. It runs where there is no TensorFlow and no transformers."""

import pickle
import runpy

import jinja2
import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from transformers import AutoTokenizer

from chat_cases import CHATS, STOCK, TOOLS, turn, uses_tools
from driver import hemline, in_python, run
from test_chat import as_taken, without_date

BERT, GPT2 = "google-bert/bert-base-uncased", "openai-community/gpt2"
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
RANDOM = np.random.default_rng(0)
TEXT = "the a river stone café runs under over naïve 42 blue bridge slowly 😀 mill"
WORDS = TEXT.split()


def sentence(least=3, most=12):
    return " ".join(RANDOM.choice(WORDS, RANDOM.integers(least, most + 1)))


def exported(folder):
    file = folder.path.parent / "prepare.py"
    hemline("export", "prepare", folder.path, "-o", file)
    return file


def prepare_of(folder):
    return runpy.run_path(str(exported(folder)))["prepare"]


def texts(scratch):
    rows = [
        {"q": {"title": f"It's ${n}.\n", "n": n / 2, "ok": n > 1}, "ids": "3,,5"[: 1 + 3 * (n % 2)]}
        | {"words": sentence(), "genres": WORDS[n : 2 * n], "label": n % 2, "unused": 1}
        for n in range(5)
    ]
    return rows, [
        {"rename": {"q": "post", "label": "words", "words": "label"}},
        {"select": ["post", "label..words"]},
        {"filter": "words >= 0"},
        {"template": {"into": "line", "text": '{{"{post/title}\\ {post/n}|{post/ok}'}},
        {"chars": "line"},
        {"separate": "label"},
        {"vocab": {"columns": ["line", "label"]}},
        {"multi-hot": "genres"},
    ]


def expressions(scratch):
    times = ["2024-03-01T14:30:00Z", "2024-03-01 16:00:00.5+01:00", "2024-03-02", "9:30"]
    rows = [
        {"a": [3, -7, None, 0][: 1 + n], "b": n - 1, "t": times[: 1 + n], "s": f"É\u00a0{n} ab.\n"}
        | {"cells": "1.5;;-2"[: 3 + 2 * n]}
        for n in range(4)
    ]
    made = [
        "a // b + a % 3 * -b",
        "log1p(max(a, 0)) / b",
        "min(a) < 0 <= b or not max(a) != 3 and b is not null",
        "a in [0, 3] and -7 not in a",
        '"1 a" in s',
        "len(s) + len(a) + first(a)",
        "last(a) is null",
        "diff(seconds(t))",
        r'replace(lower(s), "(?<x>\p{L})\s(\d)|[^\S\n]|.$", "\2$\1\\")',
    ]
    derive = {f"made {at}": text for at, text in enumerate(made)}
    separate = {"column": "cells", "by": ";", "dtype": "float32"}
    return rows, [{"derive": derive}, {"separate": separate}], {"nulls": "fill"}


def sensors(scratch):
    def readings(count):
        return [None if at % 4 == count % 2 else RANDOM.normal(50, 9) for at in range(count)]

    rows = [
        {"cycle": list(range(n)), "s1": readings(n), "s2": readings(n), "site": n, "code": [1] * 7}
        for n in (7, 10)
    ]
    return rows, [
        {"derive": {"rul": "max(cycle) - cycle"}},
        {"stack": {"into": "x", "columns": ["s*", "site"]}},
        {"fill": "x"},
        {"normalize": "x"},
        {"normalize": "rul"},
        {"window": {"size": 4, "stride": 2, "target": "rul"}},
    ]


def tokens(scratch):
    rows = [{"text": sentence(), "words": sentence().split()} for _ in range(6)]
    rows = [{**row, "tags": [word[0] for word in row["words"]]} for row in rows]
    steps = [{"tokenize": {"column": "text", "path": BERT}}]
    settings = {"transform": {"words": {"kind": "tokenize", "path": GPT2, "eos": True}}}
    return rows, steps, {**settings, "length": 9, "overflow": "keep-end", "pad_side": "left"}


def pairs(scratch):
    rows = [{"a": sentence(1, 20), "b": sentence(1, 20), "q": sentence(1, 3)} for _ in range(8)]
    for at, row in enumerate(rows):
        row["context"] = f"{(before := sentence(1, 30))} Oslo town {sentence(0, 9)}"
        row["answers"] = [{"text": "Oslo town", "start": len(before) + 1}][: at % 4]
    answer = {"text": "answers/text", "start": "answers/start"}
    windows = {"pair": ["q", "context"], "length": 20, "overlap": 4, "answer": answer}
    return rows, [
        {"tokenize": {"path": GPT2, "pair": ["a", "b"], "length": 21, "into": "ab", "eos": True}},
        {"tokenize": {"path": BERT, **windows}},
    ]


def clips(scratch):
    rows = []
    for at, (rate, channels) in enumerate([(16_000, 1), (22_050, 2), (8_000, 1)]):
        path = str(scratch / f"{at}.{'flac' if at else 'wav'}")
        soundfile.write(path, RANDOM.normal(0, 0.1, (rate // 4 + 99 * at, channels)), rate)
        rows.append({"wave": path, "mel": path, "offset": 0.03 * at, "seconds": 0.15})
    return rows, [
        {"audio": {"column": "wave", "rate": 8000, "mono": True}},
        {
            "log-mel": {
                "column": "mel",
                "bands": 20,
                "high": 3000,
                "start": "offset",
                "duration": "seconds",
            }
        },
        {"normalize": "mel"},
    ]


def pictures(scratch):
    rows = []
    for at, (mode, size) in enumerate([("RGB", (50, 21)), ("RGBA", (9, 30)), ("P", (33, 66))]):
        pixels = RANDOM.integers(0, 256, (size[1], size[0], 4), np.uint8)
        exif = Image.Exif()
        exif[274] = 1 if at else 6
        path = str(scratch / f"{at}.png")
        Image.fromarray(pixels).convert("RGBA" if at else "RGB").convert(mode).save(path, exif=exif)
        rows.append({"image": path, "line": {"path": path}, "boxes": [[1, 2, 8, 9]] * at})
    line = {"column": "line", "height": 8, "gray": True, "boxes": False}
    return rows, [{"image": {"column": "image", "longest": 32}}, {"image": line}]


TOLERANCES = {clips: 2e-3, pictures: 1}


@pytest.mark.parametrize("job", [texts, expressions, sensors, tokens, pairs, clips, pictures])
def test_each_kind_gives_the_loaders_batch(job, tmp_path):
    rows, steps, *settings = job(tmp_path)
    folder = run(tmp_path, rows, *steps, **dict(*settings))
    (wanted,) = folder.load(batch_size=999).as_numpy_iterator()
    (tmp_path / "calls").write_bytes(pickle.dumps([{"examples": rows}]))
    arguments = "prepared", exported(folder), tmp_path / "calls"
    (got,) = in_python("HEMLINE_NUMPY_PYTHON", "numpy_side.py", *arguments)
    assert set(got) == set(wanted)
    for key, own in wanted.items():
        assert (got[key].dtype, got[key].shape) == (own.dtype, own.shape), key
        if own.dtype.kind == "f" or own.dtype == np.uint8:
            within = 1e-5 if key == "boxes" else TOLERANCES.get(job, 1e-5)
            assert_allclose(got[key].astype(float), own, 1e-6, within, err_msg=key)
        else:
            assert_array_equal(got[key], own, key)


def test_the_file_holds_only_the_code_of_its_own_steps(tmp_path):
    text = exported(run(tmp_path, [{"w": ["a"]}, {"w": ["b", "c"]}], {"vocab": "w"})).read_text()
    assert "def _vocab(" in text and len(text.splitlines()) < 350
    for word in ["_multi_hot", "_window", "tokenizers", "PIL", "_derive", "segment", "# <"]:
        assert word not in text


def test_a_window_is_the_latest_where_its_target_is_lacking_or_in_the_future(tmp_path):
    events = [{"unit": 1, "x": at, "left": 9 - at} for at in range(9)]
    first = {"sequence": {"by": "unit"}}
    prepare = prepare_of(run(tmp_path, events, first, {"window": {"size": 3, "target": "left"}}))
    got = prepare([{"x": [1, 2, 3, 4, 5]}, {"x": np.arange(3)}])
    assert {key: own.tolist() for key, own in got.items()} == {
        "x": [[3, 4, 5], [0, 1, 2]],
        "window_start": [2, 0],
    }
    with pytest.raises(ValueError, match=r"examples\[1\]: This sequence has 2 items"):
        prepare([{"x": [1, 2, 3]}, {"x": [1, 2]}])
    folder = run(tmp_path, events, first, {"window": {"size": 3, "target": "x", "horizon": 2}})
    prepare, series = prepare_of(folder), [{"x": list(range(9))}]
    assert prepare(series, x="x").tolist() == [[6, 7, 8]]
    (wanted,) = folder.load(batch_size=99, x="target").as_numpy_iterator()
    assert_array_equal(prepare(series, latest=False)["target"], wanted)


def test_a_row_longer_than_any_in_training_is_prepared_unless_the_shape_is_fixed(tmp_path):
    rows, long = [{"x": [1] * n, "y": n} for n in (1, 2, 4)], [{"x": [1, 2, 3, 4, 5]}]

    def prepared(**settings):
        return prepare_of(run(tmp_path, rows, **settings))(long, x="x").tolist()

    assert prepared(strategy="bucket", multiple_of=2) == [[1, 2, 3, 4, 5, 0]]
    assert prepared(strategy="ragged") == [[1, 2, 3, 4, 5]]
    assert prepared(overflow="keep-end") == [[2, 3, 4, 5]]
    with pytest.warns(UserWarning, match="Its start is kept"):
        assert prepared(length=3, overflow="drop") == [[1, 2, 3]]
    with pytest.raises(ValueError, match=r"examples\[0\]: 'x' has the length 5.*--overflow"):
        prepared()


def test_each_example_has_a_pack_to_itself_with_the_loaders_keys(tmp_path):
    rows = [{"x": [7, 8, 9], "y": 1}, {"x": [4, 5], "y": 2}]
    folder = run(tmp_path, rows, strategy="pack", length=4, pad_side="left")
    prepare = prepare_of(folder)
    (wanted,) = folder.load(batch_size=2).as_numpy_iterator()
    got = prepare(rows if wanted["y"][0, 0] == 1 else rows[::-1])
    assert {key: (own.dtype, own.tolist()) for key, own in got.items()} == {
        key: (own.dtype, own.tolist()) for key, own in wanted.items()
    }


def test_a_bad_example_is_named_with_its_cause(tmp_path):
    rows = [{"x": [1, 2], "z": [3, 4], "y": "a"}, {"x": [1], "z": [3], "y": "b"}]
    prepare = prepare_of(run(tmp_path, rows, {"vocab": "y"}))
    assert set(prepare([{"x": [1], "y": None}])) == {"x", "x_mask", "x_length"}
    for examples, message in [
        ([{"x": [1]}, {"x": [1.5]}], r"examples\[1\]: 'x' holds a value that is no int64"),
        ([{"x": [[1]]}], r"has the shape \[1, 1\]"),
        ([{"x": [None]}], "holds a None"),
        ([{"x": [1], "z": [1, 2]}], "must be equally long"),
        ([{"x": [1], "y": "c"}], "'c' is not in the vocabulary"),
        ([{"x": [1], "y": "a"}, {"x": [1]}], r"examples\[1\] gives no \['y'\]"),
        ([{"X": [1]}], "none of the columns"),
    ]:
        with pytest.raises(ValueError, match=message):
            prepare(examples)
    with pytest.raises(ValueError, match="no key 'z'"):
        prepare([{"x": [1]}], x="z")


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ({"concat": {"column": "x", "length": 2}}, "concat"),
        ({"derive": {"n": "count(y)"}}, "count"),
    ],
)
def test_a_kind_that_it_cannot_do_is_refused_by_name(tmp_path, step, name):
    folder = run(tmp_path, [{"x": [1, 2], "y": 1}], step)
    assert name in hemline("export", "prepare", folder.path, status=1).split("cannot do")[1]


def test_a_chat_gives_the_prompt_to_generate_from(tmp_path):
    chat = [turn("system", "Be brief."), turn("user", "Hi 😀"), turn("assistant", "Hello")]
    folder = run(tmp_path, [{"m": chat}], {"chat": {"path": SMOL, "messages": "m"}})
    tokenizer = AutoTokenizer.from_pretrained(SMOL)
    wanted = tokenizer.apply_chat_template(chat[:2], add_generation_prompt=True)["input_ids"]
    (trained,) = folder.load().as_numpy_iterator()
    assert trained["input_ids"][: (trained["labels"] != -100).argmax()].tolist() == wanted
    shared = [{"from": "system", "value": "Be brief."}, {"from": "human", "value": ["Hi 😀"]}]
    (tmp_path / "calls").write_bytes(pickle.dumps([{"examples": [{"m": chat}, {"m": shared}]}]))
    file = exported(folder)
    (got,) = in_python(
        "HEMLINE_NUMPY_PYTHON", "numpy_side.py", "prepared", file, tmp_path / "calls"
    )
    assert "labels" not in got
    assert got["input_ids"][got["input_ids_mask"]].tolist() == wanted * 2

    # The same code must give the prompts of transformers under the other models' templates.
    code, compared = runpy.run_path(str(file)), 0
    for path in STOCK:
        source = path.read_text("utf-8")
        template = code["_compiled"](source, {**tokenizer.special_tokens_map, "documents": None}, 0)
        for messages in (CHATS[name][:-1] for name in ("system", "reasoning", "tool")):
            tools = TOOLS if uses_tools(messages) else None
            turns = [code["_message"](own, {}) for own in messages]
            how = {"chat_template": source, "add_generation_prompt": True, "tokenize": False}
            try:
                text = tokenizer.apply_chat_template(as_taken(path.stem, turns), tools, **how)
            except (jinja2.TemplateError, TypeError):
                continue
            if tools is None or ("say3" in text and "ask3" in text):
                assert without_date(code["_render"](template, turns, tools)) == without_date(text)
                compared += 1
    assert compared > 2 * len(STOCK)


def test_a_prompt_without_a_template_has_the_ids_that_training_gave_it(tmp_path):
    step = {"chat": {"path": GPT2, "prompt": "q", "completion": "a"}}
    folder = run(tmp_path, [{"q": "Two and two?", "a": " Four"}], step, strategy="ragged")
    (trained,) = folder.load().as_numpy_iterator()
    wanted = trained["input_ids"][trained["labels"] == -100]
    assert_array_equal(prepare_of(folder)([{"q": "Two and two?"}], x="input_ids"), [wanted])
