"""Writes generated tables: a click log, engine sensors, a power series, hospital stays and motions.

python examples/make_tables.py scratch
"""

import sys
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np

START = datetime(2024, 1, 1)
random = np.random.default_rng(0)


def write(name: str, rows: Iterable[Sequence[object]], delimiter: str = ",") -> None:
    path = Path(sys.argv[1], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(delimiter.join(map(str, row)) + "\n" for row in rows))


# After one episode, a viewer mostly clicks the next. The log is in no order.
clicks = []
for user in range(300):
    episode, minute = random.integers(40), random.integers(10**5)
    for _ in range(int(random.lognormal(2.5, 0.6)) + 1):
        episode = (episode + 1) % 40 if random.random() < 0.9 else random.integers(40)
        minute += random.integers(1, 600)
        time = START + timedelta(minutes=int(minute))
        clicks.append((f"u{user}", f"episode-{episode}", time.isoformat()))
shuffled = [clicks[place] for place in random.permutation(len(clicks))]
write("clicks.csv", [("user", "item", "time"), *shuffled])

# Each engine runs until it fails, and its sensors drift as that nears. The file has no header.
cycles = []
for unit in range(1, 41):
    life = int(random.integers(80, 200))
    for cycle in range(1, life + 1):
        wear = np.exp((cycle - life) / 50) + random.normal(0, 0.03, 3)
        cycles.append((unit, cycle, *(wear * (2, -5, 30) + (640, 550, 1400)).round(2)))
write("engines.txt", cycles, " ")

hours = np.arange(24 * 60)
loads = 50 + 10 * np.sin(hours * np.pi / 12) + random.normal(0, 1, len(hours))
dates = [START + timedelta(hours=int(hour)) for hour in hours]
write("power.csv", [("date", "load"), *zip(dates, loads.round(1))])

for stay in range(1, 31):
    vitals = random.normal((80, 120), 10, (random.integers(4, 48), 2)).astype(int)
    known = [[value if random.random() < 0.7 else "NA" for value in row] for row in vitals]
    write(f"stays/{stay:03}.csv", [("hr", "bp"), *known])
write("outcomes.csv", [("id", "died"), *((stay, int(stay % 5 == 0)) for stay in range(1, 31))])

for motion, strength in ("run", 3), ("walk", 1):
    for take in range(10):
        samples = random.normal(0, strength, (random.integers(50, 200), 3)).round(2)
        write(f"motions/{motion}/{take}.csv", [("ax", "ay", "az"), *samples.tolist()])
