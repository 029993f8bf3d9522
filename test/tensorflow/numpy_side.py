"""Runs where there is neither TensorFlow nor PyTorch, and prints a pickle of its result."""

import importlib.util
import pickle
import runpy
import sys
from pathlib import Path


def prepared(file, calls):
    prepare = runpy.run_path(file)["prepare"]
    return [prepare(**call) for call in pickle.loads(Path(calls).read_bytes())]


def through_grain(calls):
    import grain

    results = []
    for folder, call in pickle.loads(Path(calls).read_bytes()):
        source = runpy.run_path(f"{folder}/grain_source.py")["load"](**call)
        results.append(list(grain.MapDataset.source(source).to_iter_dataset()))
    return results


def in_grain_workers(folder):
    """Grain's own sampler and worker processes, which also resume from a checkpoint."""
    import grain

    sys.path.insert(0, folder)
    import grain_source

    def loader(workers):
        source = grain_source.load(x="id")
        sampler = grain.samplers.IndexSampler(len(source), shuffle=True, seed=1, num_epochs=1)
        return iter(grain.DataLoader(data_source=source, sampler=sampler, worker_count=workers))

    first, second = loader(0), loader(0)
    start = [next(first) for _ in range(3)]
    second.set_state(first.get_state())
    return [*start, *second], list(loader(1)), grain_source.counts("tags")


if __name__ == "__main__":
    from absl import flags

    flags.FLAGS.mark_as_parsed()
    assert not any(map(importlib.util.find_spec, ["tensorflow", "torch", "transformers"]))
    sys.stdout.buffer.write(pickle.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
