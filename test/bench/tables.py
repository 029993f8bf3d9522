"""The benchmark's side in Python for data as it arrives: tables.py JOB PATH [ARGUMENT].

events PATH ROWS         writes the event log of the shared workloads, which are on PYTHONPATH
chats PATH ROWS          writes their chat log
photos PATH COUNT        writes their folder of photographs
large-photos PATH COUNT  writes photographs of 24 megapixels, of which every other is sideways
wide PATH COLUMNS        writes 1,000 rows of floats
read PATH                prints the seconds that pandas and Polars take to read a table
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from PIL import Image

job, path, *size = sys.argv[1:]
if job == "events":
    from make_raw import events

    events(np.random.default_rng(4), int(size[0]), path)
elif job == "chats":
    from make_raw import chats

    chats(np.random.default_rng(5), int(size[0]), path)
elif job == "photos":
    from make_raw import photos

    photos(np.random.default_rng(6), int(size[0]), Path(path))
elif job == "large-photos":
    Path(path).mkdir()
    coarse = np.random.default_rng(0).integers(0, 256, (400, 600, 3), np.uint8)
    photo = Image.fromarray(coarse).resize((6000, 4000), Image.BICUBIC)
    for number in range(int(size[0])):
        (exif := Image.Exif())[0x0112] = 6 if number % 2 else 1
        photo.save(f"{path}/{number}.jpg", quality=90, exif=exif, progressive=number % 4 == 0)
elif job == "wide":
    floats = np.random.default_rng(0).random((1000, int(size[0]))).round(3)
    pd.DataFrame(floats).add_prefix("c").to_csv(path, index=False)
else:
    for read in pd.read_csv, pl.read_csv:
        start = time.perf_counter()
        read(path)
        print(time.perf_counter() - start)
