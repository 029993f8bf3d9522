"""Writes generated text: a chat log, preferences, questions in SQuAD's nesting, and parallel files.

python examples/make_text.py scratch
"""

import json
import random
import sys
from collections.abc import Iterable
from pathlib import Path

THINGS = {"lamp": "Lampe", "key": "Schlüssel", "book": "Buch", "cup": "Tasse", "coat": "Mantel"}
ROOMS = {"kitchen": "Küche", "garden": "Garten", "attic": "Dachboden", "cellar": "Keller"}
FOLDER = Path(sys.argv[1])
FOLDER.mkdir(parents=True, exist_ok=True)
random.seed(0)


def write(name: str, lines: Iterable[str]) -> None:
    (FOLDER / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def exchange() -> list[dict[str, str]]:
    thing, room = random.choice(list(THINGS)), random.choice(list(ROOMS))
    return [
        {"role": "user", "content": f"Where is my {thing}?"},
        {"role": "assistant", "content": f"Your {thing} is in the {room}."},
    ]


chats = [[turn for _ in range(random.randint(1, 4)) for turn in exchange()] for _ in range(60)]
write("chats.jsonl", (json.dumps({"messages": chat}) for chat in chats))

rude = [{"role": "assistant", "content": "Look for it" + " yourself" * n + "."} for n in range(3)]
preferences = (
    {"prompt": chat[:-1], "chosen": chat[-1:], "rejected": [random.choice(rude)]} for chat in chats
)
write("preferences.jsonl", map(json.dumps, preferences))

# One sentence of each paragraph says where something was hidden, and the question asks for that.
paragraphs = []
for number in range(120):
    facts = [f"We saw a {random.choice(list(THINGS))}." for _ in range(random.randint(2, 14))]
    place, room = random.randint(0, len(facts)), random.choice(list(ROOMS))
    before = " ".join([*facts[:place], "It was hidden in the "])
    answer = {"text": room, "answer_start": len(before)}
    question = {"id": f"q{number}", "question": "Where was it hidden?", "answers": [answer]}
    paragraphs.append(
        {"context": " ".join([f"{before}{room}.", *facts[place:]]), "qas": [question]}
    )
articles = [{"title": f"House {n}", "paragraphs": paragraphs[n::12]} for n in range(12)]
write("questions.json", [json.dumps({"version": "1.1", "data": articles})])

NOUNS = THINGS | ROOMS
lists = [random.choices(list(NOUNS), k=random.randint(1, 9)) for _ in range(300)]
write("corpus.en", (" and ".join(nouns) for nouns in lists))
write("corpus.de", (" und ".join(NOUNS[noun] for noun in nouns) for nouns in lists))
