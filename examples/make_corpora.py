"""Writes four generated utterances in the layouts of five speech corpora. It needs soundfile.

python examples/make_corpora.py scratch
"""

import json
import sys
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

RATE = 16_000
TEXTS = ['"Well," she said', "a cab", "the river's end", "so it goes on and on"]


def say(text: str) -> NDArray[np.float64]:
    """Each character is a tenth of a second of its own tone."""
    hertz = np.repeat([ord(character) * 10 for character in text.lower()], RATE // 10)
    return np.asarray(0.3 * np.sin(2 * np.pi * np.cumsum(hertz) / RATE))


def place(name: str) -> Path:
    path = Path(sys.argv[1], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write_lines(name: str, lines: list[str]) -> None:
    place(name).write_text("".join(f"{line}\n" for line in lines))


for take, text in enumerate(TEXTS):
    soundfile.write(place(f"LibriSpeech/19/198/19-198-000{take}.flac"), say(text), RATE)
    soundfile.write(place(f"LJSpeech/wavs/LJ001-000{take}.wav"), say(text), RATE)
    soundfile.write(place(f"CommonVoice/clips/common_voice_en_{take}.mp3"), say(text), RATE)
numbered = list(enumerate(TEXTS))
write_lines(
    "LibriSpeech/19/198/19-198.trans.txt", [f"19-198-000{n} {t.upper()}" for n, t in numbered]
)
write_lines("LJSpeech/metadata.csv", [f"LJ001-000{n}|{t}|{t}" for n, t in numbered])
rows = [f"c{n}\tcommon_voice_en_{n}.mp3\t{t}\t2\t" for n, t in numbered]
write_lines("CommonVoice/train.tsv", ["client_id\tpath\tsentence\tup_votes\tage", *rows])

# Kaldi and NeMo name parts of one long recording.
ends = np.cumsum([len(text) for text in TEXTS]) / 10
parts = [(n, text, ends[n] - len(text) / 10, ends[n]) for n, text in numbered]
for folder in "Kaldi", "NeMo":
    soundfile.write(place(f"{folder}/talk.wav"), np.concatenate([say(t) for t in TEXTS]), RATE)
write_lines("Kaldi/wav.scp", [f"talk {place('Kaldi/talk.wav').resolve()}"])
write_lines(
    "Kaldi/segments", [f"talk-{n} talk {start:.2f} {end:.2f}" for n, _, start, end in parts]
)
write_lines("Kaldi/text", [f"talk-{n} {text}" for n, text in numbered])
entries = [
    {"audio_filepath": "talk.wav", "offset": round(start, 2), "duration": len(t) / 10, "text": t}
    for _, t, start, _ in parts
]
write_lines("NeMo/manifest.json", [json.dumps(entry) for entry in entries])
