"""Writes generated speech: 120 WAV clips of four words, in a folder for each word.

python examples/make_clips.py scratch/clips
"""

import sys
import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 22_050
# A word glides from one vowel to another. A vowel is its first two formants, in hertz.
WORDS = {
    "eye": [(730, 1090), (270, 2290)],
    "ow": [(730, 1090), (300, 870)],
    "we": [(300, 870), (270, 2290)],
    "you": [(270, 2290), (300, 870)],
}
random = np.random.default_rng(0)


def say(word: str) -> NDArray[np.float64]:
    """The harmonics of a voice, each as loud as it is near to a formant, in some noise."""
    time = np.arange(int(RATE * random.lognormal(-0.7, 0.4))) / RATE
    start, end = np.array(WORDS[word]) * random.uniform(0.9, 1.15)
    formants = np.linspace(start, end, len(time))
    pitch = random.uniform(90, 220)
    voice = np.zeros(len(time))
    for hertz in np.arange(pitch, 3000, pitch):
        gain = (1 / (1 + ((hertz - formants) / 90) ** 2)).sum(axis=1)
        voice += gain * np.sin(2 * np.pi * hertz * time)
    voice *= 0.5 * np.hanning(len(time)) ** 0.25 / np.abs(voice).max()
    return voice + random.normal(0, 0.01, len(time))


for word in WORDS:
    folder = Path(sys.argv[1], word)
    folder.mkdir(parents=True, exist_ok=True)
    for take in range(30):
        with wave.open(str(folder / f"{take}.wav"), "wb") as clip:
            clip.setparams((1, 2, RATE, 0, "NONE", ""))
            clip.writeframes((say(word) * 32_767).astype("<i2").tobytes())
