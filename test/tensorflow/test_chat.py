"""Chats against transformers: the stock templates of real models, and a real tokenizer."""

import itertools
import json
import random
import re
from datetime import date

import datasets
import jinja2
import pytest
from transformers import AutoTokenizer

from chat_cases import CHATS, STOCK, TEMPLATES, TOOLS, make_tokenizer, turn, uses_tools
from driver import REAL, heads, needs_shared, write_jsonl

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
RAW = REAL.parent / "raw"
# These print nothing of content that is plain text, so Hemline gives it to them as parts.
NEED_PARTS = {"idefics2", "idefics3", "llava_next", "smolvlm"}


def tools_of(messages):
    return TOOLS if uses_tools(messages) else None


def trained_parts(tokenizer, row):
    assert all(
        label in (-100, own) for own, label in zip(row["input_ids"], row["labels"], strict=True)
    )
    runs = itertools.groupby(row["labels"], lambda label: label != -100)
    return [tokenizer.decode(list(run)) for trained, run in runs if trained]


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    """The tokenizer, and for each template the rows that Hemline gives, by their chat's name."""
    folder = tmp_path_factory.mktemp("stock")
    tokenizer = make_tokenizer(folder)
    rows = [{"name": name, "messages": own, "tools": tools_of(own)} for name, own in CHATS.items()]
    source = write_jsonl(folder / "chats.jsonl", rows)
    step = {"path": folder, "messages": "messages", "date": date.today()}
    results = heads(
        {"sources": source, "badRows": "skip", "steps": [{"chat": {**step, "template": path}}]}
        for path in STOCK
    )
    assert len(STOCK) > 100 and [own for own in results if "error" in own] == []
    return tokenizer, {
        path.stem: {row["name"]: row for row in own["rows"]} for path, own in zip(STOCK, results)
    }


def as_taken(template, messages):
    """The messages in the one form that some templates take."""
    messages = json.loads(json.dumps(messages))
    for message in messages:
        if template in NEED_PARTS:
            message["content"] = [{"type": "text", "text": message["content"]}]
        for call in message.get("tool_calls", []) if template.startswith("deepseekv3") else []:
            call["function"]["arguments"] = json.dumps(
                call["function"]["arguments"], ensure_ascii=False
            )
    return messages


def without_date(text):
    """Midnight may pass between the two renderings."""
    return re.sub(r"\d{4}-\d\d-\d\d|\d\d \w{3} \d{4}", "", text)


def test_every_stock_template_gives_the_ids_of_transformers_and_a_sound_mask(stock):
    tokenizer, found = stock
    for template, (name, messages) in itertools.product(found, CHATS.items()):
        try:
            text = tokenizer.apply_chat_template(
                as_taken(template, messages),
                tools=tools_of(messages),
                chat_template=(TEMPLATES / f"{template}.jinja").read_text("utf-8"),
                tokenize=False,
            )
        except (jinja2.TemplateError, TypeError):
            assert name not in found[template], (template, name)
            continue
        row = found[template].get(name)
        if row is None:
            # A chat is refused only if its calls are dropped, or an answer gets no header.
            is_garbled = "gemma" in template and name == "text beside a call"
            drops_calls = "say3" not in text or (name == "two calls" and "say4" not in text)
            assert uses_tools(messages) and (drops_calls or is_garbled), (template, name)
            continue
        own = tokenizer.decode(row["input_ids"])
        assert without_date(own) == without_date(text), (template, name)
        assert row["input_ids"] == tokenizer(own, add_special_tokens=False)["input_ids"]

        parts = trained_parts(tokenizer, row)
        assert len(parts) == sum(own["role"] == "assistant" for own in messages), (template, name)
        trained = "".join(parts)
        assert re.findall(r"say\d|muse\d", trained) == re.findall(r"say\d|muse\d", text)
        assert "ask" not in trained and trained.count("😀") * 2 == text.count("😀"), (
            template,
            name,
        )
        # GLM has no token to end the last turn with.
        for part in parts[:-1] if template.startswith("glm") else parts:
            assert tokenizer.tokenize(part)[-1] in tokenizer.added_tokens_encoder, (template, part)
            assert not re.search(r"(assistant|model)\W*$", part.replace("</assistant>", "")), part


WEATHER = '"city": "say3 Tromsø\'s", "days": 2.0, "at": [1, null]'
SENTENCE_END = "<｜end▁of▁sentence｜>"


TRAINED = {
    ("llama3_1", "system"): ["say1<|eot_id|>", "say2<|eot_id|>"],
    ("llama3_1_v2", "one exchange"): ["say1<|eot_id|>"],
    ("llama3_2", "ends with a call"): [
        f'{{"name": "weather", "parameters": {{{WEATHER}}}}}<|eot_id|>'
    ],
    ("qwen2_5", "ends with the user"): ["say1<|im_end|>"],
    ("qwen3", "think tags"): ["say1<|im_end|>", "<think>\nmuse2\n</think>\n\nsay2<|im_end|>"],
    ("qwen3_5_think", "reasoning"): ["say1<|im_end|>", "muse2\n</think>\n\nsay2<|im_end|>"],
    ("gemma3", "white space"): ["say1 \ufeff<end_of_turn>", "say2<end_of_turn>"],
    ("mistral", "ends with the user"): [" say1<eos>"],
    ("phi3", "system"): ["say1<|end|>", "say2<|end|>"],
    ("phi4", "one exchange"): ["say1<|im_end|>"],
    ("deepseekv3", "think tags"): [f"\n\nsay1{SENTENCE_END}", f"\n\nsay2{SENTENCE_END}"],
    ("glm4moe", "system"): ["\n<think></think>\nsay1<|user|>", "\n<think></think>\nsay2"],
    ("cohere2", "one exchange"): ["say1<|END_RESPONSE|><|END_OF_TURN_TOKEN|>"],
    ("gptoss", "reasoning"): [
        "<|channel|>final<|message|>say1<|end|>",
        "<|channel|>analysis<|message|>muse2<|end|><|start|>assistant"
        "<|channel|>final<|message|>say2<|return|>",
    ],
    ("gptoss", "ends with a call"): [
        f" to=functions.weather<|channel|>commentary json<|message|>{{{WEATHER}}}<|call|>"
    ],
}


def test_each_family_trains_on_what_its_model_writes(stock):
    tokenizer, found = stock
    assert {key: trained_parts(tokenizer, found[key[0]][key[1]]) for key in TRAINED} == TRAINED


@pytest.mark.parametrize(
    ("name", "end"),
    [
        ("google-bert/bert-base-cased", "[SEP]"),
        ("google-t5/t5-small", "</s>"),
        (SMOL, "<|im_end|>"),
    ],
)
def test_wordpiece_unigram_and_bpe_get_no_second_opening_token(tmp_path, name, end):
    tokenizer = AutoTokenizer.from_pretrained(name)
    template = (
        "{{ pad_token }}{% for m in messages %}{{ m.role }}: {{ m.content }}" + end + "{% endfor %}"
        "{% if add_generation_prompt %}assistant: {% endif %}"
    )
    (tmp_path / "t.jinja").write_text(template)
    messages = [turn("user", "Café 😀 1.\n\n2."), turn("assistant", " Café time 1.\n\n2. ")] * 2
    source = write_jsonl(tmp_path / "a.jsonl", [{"messages": messages}])
    step = {"path": name, "messages": "messages", "template": tmp_path / "t.jinja"}
    ((row,),) = [own["rows"] for own in heads([{"sources": source, "steps": [{"chat": step}]}])]
    assert row["input_ids"] == tokenizer.apply_chat_template(
        messages, chat_template=template, return_dict=False
    )
    assert ["".join(part.split()) for part in trained_parts(tokenizer, row)] == [
        f"Cafétime1.2.{end}"
    ] * 2


@pytest.mark.parametrize("name", [SMOL, "openai-community/gpt2"])
def test_words_that_are_looked_up_get_the_ids_and_labels_of_the_whole_text(tmp_path, name):
    tokenizer = AutoTokenizer.from_pretrained(name)
    # Without a token after the header, a turn starts in the middle of a run of plain words.
    template = "{% for m in messages %}{{ m.role }} says {{ m.content }}<|endoftext|>{% endfor %}"
    template += "{% if add_generation_prompt %}assistant says {% endif %}"
    (tmp_path / "t.jinja").write_text(template)
    words = ["the", "unaffable", "Oslo,", "it.", "a", "don't", "12", "é", "😀", "\n", "", "I"]
    draw = random.Random(0)
    texts = [" ".join(["so", *draw.choices(words, k=30), "end"]) for _ in range(400)]
    chats = [[turn("user", a), turn("assistant", b)] * 2 for a, b in zip(texts[::2], texts[1::2])]
    source = write_jsonl(tmp_path / "a.jsonl", [{"messages": own} for own in chats])
    step = {"path": name, "messages": "messages", "template": tmp_path / "t.jinja"}
    (found,) = heads([{"sources": source, "rows": len(chats), "steps": [{"chat": step}]}])
    assert [row["input_ids"] for row in found["rows"]] == tokenizer.apply_chat_template(
        chats, chat_template=template, return_dict=False
    )
    assert [trained_parts(tokenizer, row) for row in found["rows"]] == [
        [f" {text}<|endoftext|>"] * 2 for text in texts[1::2]
    ]


def test_parquet_arrow_and_csv_give_what_json_does(tmp_path):
    make_tokenizer(tmp_path / "tokenizer")
    rows = [{"messages": CHATS[name], "tools": TOOLS} for name in ("system", "tool", "two calls")]
    table = datasets.Dataset.from_list(rows)
    table.to_parquet(tmp_path / "a.parquet")
    table.save_to_disk(tmp_path / "arrow")
    with open(tmp_path / "a.csv", "w", encoding="utf-8") as file:
        print("messages,tools", file=file)
        for row in rows:
            print(
                ",".join('"' + repr(own).replace('"', '""') + '"' for own in row.values()),
                file=file,
            )
    sources = [
        write_jsonl(tmp_path / "a.jsonl", rows),
        *(tmp_path / own for own in ("a.parquet", "arrow", "a.csv")),
    ]
    step = {
        "path": tmp_path / "tokenizer",
        "messages": "messages",
        "template": TEMPLATES / "qwen2_5.jinja",
    }
    first, *others = heads(
        {"sources": own, "steps": [{"chat": step}], "decode": True} for own in sources
    )
    assert [own.get("rows", own) for own in others] == [first["rows"]] * 3


@needs_shared
def test_a_public_sharegpt_file_gives_the_ids_of_transformers():
    source, tokenizer = RAW / "sharegpt_tiny.json", AutoTokenizer.from_pretrained(SMOL)
    (found,) = heads(
        [{"sources": source, "steps": [{"chat": {"path": SMOL, "messages": "conversations"}}]}]
    )
    roles = {"system": "system", "human": "user", "gpt": "assistant"}
    for row, given in zip(found["rows"], json.loads(source.read_bytes()), strict=True):
        messages = [turn(roles[own["from"]], own["value"]) for own in given["conversations"]]
        assert row["input_ids"] == tokenizer.apply_chat_template(messages, return_dict=False)
        answers = [own["content"] + "<|im_end|>" for own in messages if own["role"] == "assistant"]
        assert trained_parts(tokenizer, row) == answers
