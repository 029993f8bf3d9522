"""shuffle.py FOLDER: prints the MB that a shuffle adds, and the seconds to its first batch."""

import resource
import runpy
import sys
import time

load = runpy.run_path(f"{sys.argv[1]}/loader.py")["load"]


def peak_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6


for _ in load(batch_size=32).take(100):
    pass
before, start = peak_mb(), time.perf_counter()
batches = iter(load(batch_size=32, shuffle=True))
next(batches)
seconds = time.perf_counter() - start
for _ in range(1000):
    next(batches)
print(peak_mb() - before, seconds)
