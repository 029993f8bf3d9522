"""vocabulary, counts and decode, and today's loader on an older folder."""

import shutil

import numpy as np
import pytest
from numpy.testing import assert_allclose

from driver import ROOT, as_lists, hemline, open_folder, run, write

ROWS = [
    {"words": ["b", "a", "b"], "code": "7", "year": 1999, "genres": ["x", "z"], "size": 1.0},
    {"words": ["b"], "code": "10", "year": 2004, "genres": [], "size": 2.0},
    {"words": ["c", "a"], "code": "7", "year": 1999, "genres": ["z"], "size": 6.0},
]


@pytest.mark.parametrize("strategy", ["bucket", "pack", "ragged"])
def test_ids_are_counted_and_decoded_in_the_sources_own_terms(tmp_path, strategy):
    steps = [{"vocab": "words"}, {"vocab": "code"}, {"multi-hot": "genres"}, {"normalize": "size"}]
    steps += [{"rename": {"words": "ids"}}, {"derive": {"last": "last(ids)", "more": "size + 1"}}]
    folder = run(tmp_path, ROWS, *steps, strategy=strategy, length=4, transform={"year": "vocab"})
    assert folder.vocabulary("ids") == folder.vocabulary("last") == ["", "[UNK]", "b", "a", "c"]
    assert (folder.vocabulary("code"), folder.vocabulary("year")) == (["7", "10"], [1999, 2004])
    assert [folder.counts(name) for name in ("ids", "year", "genres")] == [
        [0, 0, 3, 2, 1],
        [2, 1],
        [1, 2],
    ]
    assert folder.decode("ids", [[2, 3], [4], []]) == [["b", "a"], ["c"], []]
    assert folder.decode("year", np.array([[0.1, 0.9], [0.8, 0.2]])) == [2004, 1999]
    assert folder.decode("genres", [[0.9, 0.6], [0.1, 0.2]]) == [["x", "z"], []]
    if strategy == "ragged":
        batch = next(iter(folder.load(batch_size=3)))
        assert folder.decode("ids", batch["ids"]) == [row["words"] for row in ROWS]
        assert_allclose(folder.decode("size", batch["size"][:, None]), [[1], [2], [6]], 1e-6)
    with pytest.raises(ValueError, match=r"'more' was not made by vocab.* are \['ids', 'code'"):
        folder.decode("more", [1])
    with pytest.raises(ValueError, match="a score for each of 2 ids"):
        folder.decode("year", [0.5])


def test_a_windows_target_is_decoded_also_in_a_folder_made_from_another(tmp_path):
    series = [{"x": [[at, 10 * at] for at in range(6)], "kind": "a"}]
    first = run(tmp_path, series, {"normalize": "x"}, {"vocab": "kind"})
    window = "window: {size: 3, target: x, horizon: 2}"
    folder = write(tmp_path, "convert", first.path, "--step", window)
    batch = next(iter(folder.load(batch_size=1)))
    assert_allclose(folder.decode("target", batch["target"]), [[[3, 30], [4, 40]]], 1e-5)
    assert folder.decode("kind", batch["kind"]) == ["a"]


@pytest.mark.parametrize("name", ["bucket", "compact", "pack", "pad", "ragged"])
def test_an_older_folder_takes_todays_loader_which_gives_the_same_tensors(tmp_path, name):
    path = shutil.copytree(ROOT / "test/promises/format-1", tmp_path / "old") / name
    old = open_folder(path)
    (path / "loader.py").write_text((path / "loader.py").read_text() + "# Edited.\n")
    hemline("export", "loader", path)
    assert (path / "loader.py.edited-1").read_text().endswith("# Edited.\n")
    new = open_folder(path)
    for how in [{}, {"batch_size": 2, "shuffle": True, "seed": 5, "remainder": "fill"}]:
        both = [own.load(**how) for own in (old, new)]
        assert both[0].element_spec == both[1].element_spec
        epochs = [[{k: as_lists(v) for k, v in b.items()} for b in [*own, *own]] for own in both]
        assert str(epochs[0]) == str(epochs[1])
    assert len(next(iter(new.load(batch_size=2, remainder="fill", x="id", y="id")))) == 3
    hemline("verify", path)
    hemline("run", path / "pipeline.yaml", "--overwrite")
    assert [own.name for own in path.glob("*.edited-*")] == ["loader.py.edited-1"]
