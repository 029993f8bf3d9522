"""The benchmark's side in Python for plain tables: tables.py JOB PATH [ARGUMENT].

events PATH ROWS   writes the event log of the shared workloads, whose folder is on PYTHONPATH
chats PATH ROWS    writes their chat log
wide PATH COLUMNS  writes 1,000 rows of floats
read PATH          prints the seconds that pandas and Polars take to read a table
"""

import sys
import time

import numpy as np
import pandas as pd
import polars as pl

job, path, *size = sys.argv[1:]
if job == "events":
    from make_raw import events

    events(np.random.default_rng(4), int(size[0]), path)
elif job == "chats":
    from make_raw import chats

    chats(np.random.default_rng(5), int(size[0]), path)
elif job == "wide":
    floats = np.random.default_rng(0).random((1000, int(size[0]))).round(3)
    pd.DataFrame(floats).add_prefix("c").to_csv(path, index=False)
else:
    for read in pd.read_csv, pl.read_csv:
        start = time.perf_counter()
        read(path)
        print(time.perf_counter() - start)
