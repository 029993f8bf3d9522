"""What leaves Hemline for other tools, read by those tools."""

import json
import runpy
import sys
from random import Random

import jsonschema
import numpy as np
import pytest
import tensorflow as tf
import tensorflow_datasets as tfds
import yaml

from driver import ROOT, as_bag, convert, hemline, rows_of, unbatched, write_jsonl
from manual import blocks_of
from random_data import ALL_DTYPES, Column, random_value, write_source
from readers import check_tfds, check_torch, in_torch

ODD_NAME = 'a "b"\\\n# </spec>'
ROWS = [
    {
        "id": n,
        "ids": list(range(n + 1, 2 * n + 1)),
        ODD_NAME: [["a", "é"]] * n,
        "lines": [[n + 0.5] * n] * 3,
    }
    for n in [3, 0, 9, 1, 5, 2, 7, 4, 6, 2, 12]
]
WIDE_ROWS = [
    {**row, "matrix": [[n] * (1 + n % 4)] * (1 + n % 3), "lists": [[7] * (n % 5), [8], []][n % 2 :]}
    for n, row in enumerate(ROWS)
]
LAYOUTS = [
    "--strategy pad",
    "--buckets 2",
    "--strategy ragged",
    "--buckets 2 --store compact --pad-side left",
]


def every_dtype(folder, shapes, turn=0):
    """The dtypes take the shapes in turn."""
    random = Random(1)

    def value(dtype, shape, row):
        if not shape:
            return random_value(random, dtype, small=False)
        length = {"n": row % 4 + 1, "m": row % 3 + 1, "any": random.randint(1, 3)}.get(
            shape[0], shape[0]
        )
        return [value(dtype, shape[1:], row) for _ in range(length)]

    columns = [
        Column(dtype, dtype, len(shape), [value(dtype, shape, row) for row in range(7)])
        for at, dtype in enumerate(ALL_DTYPES)
        for shape in [shapes[(at + turn) % len(shapes)]]
    ]
    return write_source(folder, "parquet", columns)


def test_tfds_opens_matrices_with_two_unknown_axes(tmp_path):
    rows = [{"m": [[n + 0.5] * (n + 2)] * (4 - n), "meta": {"n": n}} for n in range(3)]
    folder = convert(
        write_jsonl(tmp_path / "rows.jsonl", rows), "--strategy", "ragged", "--name", "1.a-b"
    )
    builder = tfds.builder_from_directory(folder.path)
    assert builder.info.features["m"].shape == (None, None)
    read = list(tfds.as_numpy(builder.as_dataset(split="train")))
    assert [row["m"].tolist() for row in read] == [row["m"] for row in rows]
    assert [row["meta/n"] for row in read] == [0, 1, 2]
    assert [row["m"].tolist() for row in tfds.as_numpy(builder.as_dataset(split="train[1:]"))] == [
        row["m"] for row in rows[1:]
    ]


def test_compressed_shards_get_no_tfds_files_and_no_index(tmp_path):
    folder = convert(write_jsonl(tmp_path / "rows.jsonl", ROWS), "--compression", "gzip")
    assert not (folder.path / "features.json").exists()
    assert any("TFDS are left out" in notice for notice in folder.manifest["notices"])
    assert "--compression none" in hemline("export", "torch", folder.path, status=1)


def test_tfds_and_pytorch_read_every_dtype_in_every_layout(tmp_path):
    folders = [
        convert(every_dtype(tmp_path, [[], ["n", "m"], [2, "any"]], turn), *flags.split())
        for turn, flags in enumerate(LAYOUTS)
    ]
    pads = (
        "--pad-value uint64=18446744073709551615 --pad-value float16=nan --pad-value float32=-inf"
    )
    for turn, store in enumerate(["padded", "compact"]):
        source = every_dtype(tmp_path, [[], [2, "n"]], turn)
        folders.append(convert(source, "--strategy", "pack", "--store", store, *pads.split()))
    for folder in folders:
        check_tfds(folder)
        hemline("export", "torch", folder.path / "pipeline.yaml")
    check_torch(folders)


def test_pytorch_batches_by_bucket_and_the_index_serves_other_readers(tmp_path):
    source = write_jsonl(tmp_path / "rows.jsonl", ROWS)
    folder, packed = convert(source, "--widths", "4,12"), convert(source, "--max-segments", 3)
    hemline("export", "torch", folder.path, "-o", tmp_path / "else where")
    count, shapes, (first, second) = in_torch("epochs", tmp_path / "else where")
    assert sorted(shapes) == [[1, 12], [2, 12], [2, 12], [6, 4]] and count == 4
    assert first != second and sorted(first) == sorted(second) == sorted(row["id"] for row in ROWS)

    for own in (folder, packed):
        hemline("export", "torch", own.path)
    assert sorted(in_torch("by_index", folder.path)) == sorted(first)
    ids, mask = in_torch("attention", packed.path)
    assert mask == np.tril(np.equal(np.array(ids)[:, :, None], np.array(ids)[:, None])).tolist()
    shard = packed.path / packed.manifest["shards"][0]["name"]
    shard.write_bytes(shard.read_bytes().replace(b"\xc3\xa9", b"\xc3\xa8", 1))
    assert "is damaged at byte" in in_torch("failure", packed.path)
    hemline("verify", folder.path)
    hemline("run", folder.path / "pipeline.yaml", "--overwrite")


def applied(folder, rows, batch_size=3, **how):
    """The exported code on a dataset that knows none of its shapes."""
    hemline(
        "export", "tf-data", folder.path / "pipeline.yaml", "-o", folder.path.parent / "apply.py"
    )
    schema = {column["name"]: column for column in folder.manifest["schema"]}

    def tensor(name, value):
        dtype, shape, jagged = (schema[name][key] for key in ("dtype", "shape", "jagged"))
        if jagged:
            return tf.ragged.constant(value, dtype, ragged_rank=1)
        own = tf.constant(value, dtype)
        return own if np.size(value) else tf.zeros([n or 0 for n in shape], dtype)

    signature = {
        name: tf.RaggedTensorSpec([None, None], own["dtype"])
        if own["jagged"]
        else tf.TensorSpec(None, own["dtype"])
        for name, own in schema.items()
    }
    dataset = tf.data.Dataset.from_generator(
        lambda: ({name: tensor(name, row[name]) for name in schema} for row in rows),
        output_signature=signature,
    )
    return runpy.run_path(str(folder.path.parent / "apply.py"))["apply_plan"](
        dataset, batch_size, **how
    )


@pytest.mark.parametrize(
    "flags",
    [
        "--strategy pad --pad-value -1",
        "--length 2x2 --overflow keep-end --pad-side left",
        "--length ids=5 --overflow drop --buckets 3",
        "--length ids=4 --overlap 1 --widths 2,4 --bucket-by ids",
        "--length ids=8 --overflow keep-start --bucket-by ids,matrix@1 --buckets 4",
        "--strategy ragged --length ids=4 --overflow keep-start",
    ],
)
def test_the_tf_data_code_gives_the_loaders_rows_and_shapes(tmp_path, flags):
    folder = convert(write_jsonl(tmp_path / "rows.jsonl", WIDE_ROWS), *flags.split())
    batches = applied(folder, WIDE_ROWS)
    assert as_bag(unbatched(batches)) == as_bag(rows_of(folder))
    if folder.manifest["plan"]["strategy"] == "pad":
        assert batches.element_spec == folder.load(batch_size=3).element_spec


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_tf_data_code_packs(tmp_path, side):
    flags = ["--length", 9, "--overflow", "keep-start", "--max-segments", 3, "--pad-side", side]
    folder = convert(write_jsonl(tmp_path / "rows.jsonl", ROWS), *flags)
    batches = applied(folder, ROWS, 1, drop_remainder=True)
    assert batches.element_spec == folder.load(batch_size=1, remainder="drop").element_spec

    def sequences(packs):
        return as_bag(
            [
                pack["id"][slot],
                *(
                    np.compress(own, pack[name], axis).tolist()
                    for name, axis in [
                        ("ids", 0),
                        (ODD_NAME, 0),
                        ("lines", 1),
                        ("ids_positions", 0),
                    ]
                ),
            ]
            for pack in packs
            for slot in range(pack["id_length"])
            for own in [np.equal(pack["ids_segment_ids"], slot + 1)]
        )

    assert sequences(unbatched(batches)) == sequences(rows_of(folder))
    assert len(unbatched(batches)) == len(rows_of(folder))


def test_the_tf_data_code_never_cuts_unasked(tmp_path):
    folder = convert(write_jsonl(tmp_path / "rows.jsonl", ROWS[:-1]))
    with pytest.raises(tf.errors.InvalidArgumentError, match="too long for the plan"):
        list(applied(folder, ROWS))


def test_the_json_schema_takes_what_hemline_writes_and_refuses_slips(tmp_path):
    schema = json.loads((ROOT / "dist/pipeline.schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    source = write_jsonl(tmp_path / "rows.jsonl", WIDE_ROWS)
    flags = "--bucket-by ids,matrix@1 --transform id=vocab --max-padding 90% --length ids=p90"
    folder = convert(source, "--columns", "id,ids,matrix,lists", *flags.split())
    assert json.loads((folder.path / "pipeline.schema.json").read_text()) == schema
    jsonschema.validate(yaml.safe_load((folder.path / "pipeline.yaml").read_text()), schema)
    manual = (ROOT / "docs/cli.md").read_text().split("```yaml\n")[1].split("```")[0]
    jsonschema.validate(yaml.safe_load(manual), schema)
    for page in "steps", "sequences", "speech":
        for block in blocks_of(f"docs/{page}.md"):
            if block.language == "yaml":
                # Hemline's YAML has no type for dates, so they are text.
                pipeline = json.dumps(yaml.safe_load(block.code), default=str)
                jsonschema.validate(json.loads(pipeline), schema)
    jsonschema.validate({"steps": [{"join": {"source": "a", "by": {"b": "c"}}}]}, schema)
    assert all(setting["description"] for setting in schema["properties"].values())
    for slip in [
        {"stratgy": "pad"},
        {"strategy": "padd"},
        {"dtype": {"a": "int"}},
        {"transform": {"a": "vocb"}},
        {"widths": [0]},
        {"pad-value": {"a": [1]}},
    ]:
        with pytest.raises(jsonschema.ValidationError):
            jsonschema.validate(slip, schema)


def test_verify_reads_with_the_users_tensorflow(tmp_path):
    folder = convert(
        write_jsonl(tmp_path / "rows.jsonl", WIDE_ROWS),
        "--buckets",
        2,
        "--split",
        "train=0.7,test=0.3",
    )
    result = json.loads(hemline("verify", folder.path, "--json", "--python", sys.executable))
    assert (result["tensorflow"], result["records"]) == (tf.__version__, len(ROWS))
    loader = folder.path / "loader.py"
    loader.write_text(loader.read_text().replace("< length", "<= length"))
    env = {"HEMLINE_PYTHON": sys.executable}
    assert 'another number of values of "ids"' in hemline(
        "verify", "--python", folder.path, status=1, env=env
    )
    assert "could not be started" in hemline(
        "verify", folder.path, "--python", tmp_path / "none", status=1
    )


def test_pytorch_drops_each_buckets_short_batch(tmp_path):
    rows = [{"id": n, "ids": [1] * (1 + 8 * (n % 2))} for n in range(14)]
    folder = convert(write_jsonl(tmp_path / "a.jsonl", rows), "--widths", "1,9")
    hemline("export", "torch", folder.path)
    assert in_torch("whole_batches", folder.path) == (2, [4, 4])
