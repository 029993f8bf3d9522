"""Conversations that trip chat templates, and a small tokenizer with all their tokens."""

import os
import re
from pathlib import Path

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers
from transformers import PreTrainedTokenizerFast

TEMPLATES = Path(os.environ["HEMLINE_CHAT_TEMPLATES"])
STOCK = sorted(path for path in TEMPLATES.glob("*.jinja") if "_training" not in path.name)


def turn(role, content, **more):
    return {"role": role, "content": content, **more}


def call(number, **arguments):
    function = {"name": "weather", "arguments": arguments}
    return {"id": f"call0000{number}", "type": "function", "function": function}


def result(number, content):
    return turn("tool", content, name="weather", tool_call_id=f"call0000{number}")


PARAMETERS = {"city": {"type": "string", "description": "Where"}, "days": {"type": "number"}}
WEATHER = {
    "name": "weather",
    "description": "The town's weather, in °C",
    "parameters": {"type": "object", "properties": PARAMETERS, "required": ["city"]},
}
TOOLS = [{"type": "function", "function": WEATHER}]
ASK, ANSWER = turn("user", "ask1"), turn("assistant", "say1")
AGAIN = [turn("user", "ask2"), turn("assistant", "say2")]
OSLO = turn("assistant", "", tool_calls=[call(1, city="say3 Tromsø's", days=2.0, at=[1, None])])

# Each word of the assistant starts with "say", and each other word with "ask".
CHATS = {
    "one exchange": [ASK, ANSWER],
    "system": [turn("system", "ask0"), ASK, ANSWER, *AGAIN],
    "repeated words": [turn("user", "same 😀 same"), turn("assistant", "same 😀 same")] * 2,
    "white space": [
        turn("user", " \n ask1\u00a0\x1f\n"),
        turn("assistant", "\n  say1 \ufeff\n\n"),
        turn("user", "ask2 "),
        turn("assistant", "\n\t say2\n"),
    ],
    "ends with the user": [ASK, ANSWER, AGAIN[0]],
    "think tags": [
        ASK,
        turn("assistant", "<think>\nmuse1\n</think>\n\nsay1"),
        AGAIN[0],
        turn("assistant", "<think>\nmuse2\n</think>\n\nsay2"),
    ],
    "reasoning": [
        ASK,
        {**ANSWER, "reasoning_content": "muse1"},
        AGAIN[0],
        {**AGAIN[1], "reasoning_content": "muse2"},
    ],
    "tool": [ASK, OSLO, result(1, "ask3"), ANSWER, *AGAIN],
    "two calls": [
        ASK,
        turn("assistant", "", tool_calls=[call(1, city="say3"), call(2, city="say4")]),
        result(1, "ask3"),
        result(2, "ask4"),
        ANSWER,
    ],
    "ends with a call": [ASK, OSLO],
    "text beside a call": [ASK, {**OSLO, "content": "muse5"}, result(1, "ask3"), ANSWER],
}


def uses_tools(messages):
    return any("tool_calls" in message for message in messages)


def make_tokenizer(folder):
    """Byte-level BPE whose merges join white space, so that tokens span the edges of turns."""
    texts = [path.read_text("utf-8") for path in STOCK]
    marks = {mark for text in texts for mark in re.findall(r"</?[|｜\w][^<>\s'{}]*>", text)}
    marks |= {mark for text in texts for mark in re.findall(r"\[/?[A-Z_]{4,}\]", text)}
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=400, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(["a\n\n\nassistant  \n\n say1 say2 ask1"] * 9, trainer)
    tokenizer.add_special_tokens(sorted(marks))
    names = {"bos_token": "<bos>", "eos_token": "<eos>", "pad_token": "<pad>"}
    loaded = PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names)
    loaded.save_pretrained(folder)
    return loaded
