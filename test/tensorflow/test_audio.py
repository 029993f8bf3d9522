"""Clips against libsndfile, and log-mel against tf.signal."""

import io
import json
import os
import struct

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import soundfile
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal

from driver import (
    RAGGED,
    REAL,
    convert,
    head,
    hemline,
    needs_shared,
    notices,
    refusal,
    repeats,
    rows_of,
    schema_of,
    write,
    write_jsonl,
)

# In the log. The manual states it.
TOLERANCE = 2e-3


def noise(samples, channels=None, seed=0):
    shape = samples if channels is None else (samples, channels)
    return np.random.default_rng(seed).uniform(-0.5, 0.5, shape).astype(np.float32)


def tone(rate, seconds=0.3):
    return (0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)).astype(
        np.float32
    )


def save(path, samples, rate=16000, **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples, rate, **how)
    return path


def log_mel(wave, rate=16000, length=400, step=160, bands=80, low=80.0, high=7600.0, power=1):
    if len(wave) < length:
        # tf.signal.stft raises where there is no frame.
        return np.zeros((0, bands))
    spectrum = tf.abs(tf.signal.stft(tf.constant(wave, tf.float32), length, step)) ** power
    weights = tf.signal.linear_to_mel_weight_matrix(bands, spectrum.shape[-1], rate, low, high)
    return tf.math.log(spectrum @ weights + 1e-6).numpy()


def test_every_ordinary_form_gives_libsndfiles_samples(tmp_path):
    forms = [
        ("WAV", kind)
        for kind in ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE", "ULAW", "ALAW"]
    ]
    forms += [("WAVEX", "PCM_24"), ("WAVEX", "FLOAT"), ("FLAC", "PCM_16"), ("FLAC", "PCM_24")]
    forms += [("RF64", "PCM_16"), ("RF64", "FLOAT")]
    files = [
        save(
            tmp_path / f"in/{n:02}.{form[:4].lower().rstrip('e')}",
            noise(900 + n, 2, n),
            format=form,
            subtype=kind,
        )
        for n, (form, kind) in enumerate(forms)
    ]
    plain = files[1].read_bytes()
    junk = b"JUNK" + struct.pack("<I", 3) + b"abc\0"
    files.append(tmp_path / "in/99.wav")
    files[-1].write_bytes(b"RIFF" + struct.pack("<I", len(plain) + 4) + b"WAVE" + junk + plain[12:])
    folder = convert(tmp_path / "in", *RAGGED)
    assert schema_of(folder) == {"audio": ("float32", [None, 2])}
    for row, file in zip(rows_of(folder), files, strict=True):
        assert_allclose(
            row["audio"], soundfile.read(file, dtype="float32")[0], 0, 1e-7, err_msg=file.name
        )


@pytest.mark.parametrize("channels", [1, 2])
def test_mp3_gives_the_samples_without_the_encoders_delay(tmp_path, channels):
    wave = np.stack([tone(44100), -tone(44100)][:channels], 1).squeeze()
    file = save(tmp_path / "a.mp3", wave, 44100)
    (row,) = rows_of(convert(file))
    assert_allclose(row["audio"], soundfile.read(file, dtype="float32")[0], 0, 1e-4)


@pytest.mark.parametrize("channels", [1, 2])
@pytest.mark.parametrize(("ending", "kind"), [("ogg", "VORBIS"), ("opus", "OPUS")])
def test_ogg_gives_libsndfiles_samples_and_is_refused_when_cut(tmp_path, ending, kind, channels):
    waves = [
        np.stack([tone(48000, s), -tone(48000, s)][:channels], 1).squeeze() for s in (0.01, 0.3, 4)
    ]
    files = [
        save(tmp_path / f"in/{n}.{ending}", wave, 48000, format="OGG", subtype=kind)
        for n, wave in enumerate(waves)
    ]
    for row, file in zip(rows_of(convert(tmp_path / "in", *RAGGED)), files, strict=True):
        assert_allclose(row["audio"], soundfile.read(file, dtype="float32")[0], 0, 1e-4)
    whole = files[-1].read_bytes()
    for end in (len(whole) - 9, whole.rindex(b"OggS")):
        files[-1].write_bytes(whole[:end])
        assert "is damaged or cut short" in refusal(tmp_path / "in")


NO_BINDING = {"HEMLINE_TENSORFLOW_DIR": os.devnull}


@pytest.mark.parametrize("where", ["addon", "binding", "node 24", "gpu"])
def test_log_mel_agrees_with_tf_signal(tmp_path, where):
    if where == "gpu" and not json.loads(hemline("doctor", "--json"))["tensorflow"]["gpu"]:
        pytest.skip("the binding has no GPU here")
    if where == "node 24" and "HEMLINE_NODE_24" not in os.environ:
        pytest.skip("npm test installs Node 24")
    waves = [noise(n, seed=n) for n in (399, 400, 559, 560, 16000, 400_000)]
    waves.append(np.r_[np.zeros(800, np.float32), noise(800)])
    for n, wave in enumerate(waves):
        save(tmp_path / f"in/{n}.wav", wave, subtype="FLOAT")
    how = {
        "addon": {"env": NO_BINDING},
        "node 24": {"node": os.environ.get("HEMLINE_NODE_24")},
    }.get(where, {})
    device = "gpu:0" if where == "gpu" else "cpu"
    flags = ["--device", device] + ([] if where == "addon" else ["--engine", "tensorflow"])
    folder = convert(tmp_path / "in", "--transform", "audio=log-mel", *flags, *RAGGED, **how)
    assert schema_of(folder) == {"audio": ("float32", [None, 80])}
    engine = folder.manifest["engine"]
    if where == "addon":
        assert (engine["logMel"], engine.get("tensors")) == ("native", None)
    else:
        assert engine["logMel"] == "tensorflow"
        assert engine["tensors"] == {"backend": "tensorflow", "device": device}
    assert "1 clip shorter than one window" in notices(folder)
    for row, wave in zip(rows_of(folder), waves, strict=True):
        assert_allclose(np.reshape(row["audio"], (-1, 80)), log_mel(wave), 0, TOLERANCE)


def test_a_long_recording_is_the_same_although_it_comes_in_pieces(tmp_path):
    """It passes the sizes from which a file is not loaded whole, and its samples go to disk."""
    wave = noise(2_200_000, 2)
    for ending, kind in [("flac", "PCM_16"), ("wav", "PCM_24")]:
        save(tmp_path / f"in/long.{ending}", wave, subtype=kind)
    expected = [soundfile.read(file, dtype="float32")[0] for file in sorted(tmp_path.glob("in/*"))]
    (batch,) = convert(tmp_path / "in").load(batch_size=2, shuffle=False)
    assert_allclose(batch["audio"], expected, 0, 1e-7)
    # With a hop of 30 ms, some samples lie in no frame.
    for hop, threads in [(10, 1), (30, 3)]:
        step = f"log-mel: {{column: audio, hop: {hop}, bands: 8}}"
        folder = convert(tmp_path / "in/long.wav", "--step", step, "--threads", threads)
        (batch,) = folder.load(batch_size=1)
        frames = log_mel(expected[1].mean(1), step=hop * 16, bands=8)
        assert_allclose(batch["audio"][0], frames, 0, TOLERANCE)


def test_every_setting_of_log_mel_and_a_column_of_samples(tmp_path):
    wave = noise(5000)
    source = write_jsonl(tmp_path / "a.jsonl", [{"x": wave.tolist(), "sampling_rate": 22050}])
    folder = convert(
        source,
        "--transform",
        "x=log-mel:rate=22050,window=50,hop=12.5,bands=40,low=0,high=9000,power=2",
    )
    expected = log_mel(wave, 22050, 1103, 276, 40, 0.0, 9000.0, 2)
    assert_allclose(rows_of(folder)[0]["x"], expected, 0, TOLERANCE)
    assert "is left out" in refusal(source, "--transform", "x=log-mel", "--columns", "x", status=2)


def test_unlike_clips_are_refused_by_name_or_converted_as_asked(tmp_path):
    save(tmp_path / "in/a.wav", tone(16000), subtype="FLOAT")
    save(tmp_path / "in/b.wav", tone(44100, 2.5), 44100, subtype="FLOAT")
    save(
        tmp_path / "in/c.wav", np.stack([tone(8000) * 2, tone(8000) * 0], 1), 8000, subtype="FLOAT"
    )
    assert "b.wav: this clip is at 44,100 Hz, where earlier ones are at 16,000" in refusal(
        tmp_path / "in"
    )
    assert "c.wav: this clip has 2 channels" in refusal(
        tmp_path / "in", "--transform", "audio=audio:16000"
    )
    folder = convert(tmp_path / "in", "--transform", "audio=audio:16000,mono", *RAGGED)
    assert "2 clips resampled; 1 clip mixed to mono" in notices(folder)
    for row, seconds in zip(rows_of(folder), [0.3, 2.5, 0.3], strict=True):
        expected = tone(16000, seconds)
        assert len(row["audio"]) == len(expected)
        assert_allclose(row["audio"][200:-200], expected[200:-200], 0, 1e-4)
    assert repeats(folder)


def test_broken_clips_are_named_and_can_be_skipped(tmp_path):
    save(tmp_path / "in/a.wav", noise(800))
    for kind in ["wav", "flac", "mp3"]:
        file = save(tmp_path / f"in/cut.{kind}", noise(48000))
        file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    flipped = bytearray(save(tmp_path / "in/flipped.flac", noise(48000)).read_bytes())
    flipped[len(flipped) // 2] ^= 1
    (tmp_path / "in/flipped.flac").write_bytes(flipped)
    (tmp_path / "in/none.wav").touch()
    (tmp_path / "in/text.wav").write_text("<html>")
    assert "cut.flac: this clip is damaged or cut short. Copy it again" in refusal(tmp_path / "in")
    folder = convert(tmp_path / "in", "--bad-rows", "skip")
    skipped = [os.path.basename(row["place"]) for row in folder.manifest["skippedRows"]]
    assert skipped == ["cut.flac", "cut.mp3", "cut.wav", "flipped.flac", "none.wav", "text.wav"]
    assert (folder.manifest["ledger"]["rows"]["read"], len(rows_of(folder))) == (7, 1)
    assert repeats(folder)


def test_labels_and_splits_come_from_the_folders(tmp_path):
    for name in ["train/no/1", "train/yes/1", "train/yes/2", "test/yes/1"]:
        save(tmp_path / f"in/{name}.wav", noise(500))
    folder = convert(tmp_path / "in", "--transform", "label=vocab")
    assert [[row["label"] for row in rows_of(folder, split)] for split in ["train", "test"]] == [
        [0, 1, 1],
        [1],
    ]
    later = write(tmp_path, "run", folder.path / "pipeline.yaml", tmp_path / "in/test")
    assert [row["label"] for row in rows_of(later)] == [1]


@pytest.mark.parametrize(
    "table",
    [
        (
            "metadata.csv",
            "file_name,column1,gain\nwavs/b.wav,bee,2.0\nwavs/gone.wav,x,1.0\nwavs/a.wav,ay,1.0\n",
        ),
        (
            "metadata.jsonl",
            '{"id":"b","column1":"bee"}\n{"id":"gone","column1":"x"}\n{"id":"a","column1":"ay"}',
        ),
        ("metadata.csv", "b|bee\ngone|x\na|ay\n"),
    ],
)
def test_a_metadata_file_gives_the_columns(tmp_path, table):
    save(tmp_path / "in/wavs/a.wav", noise(5))
    save(tmp_path / "in/wavs/b.wav", noise(7))
    (tmp_path / "in" / table[0]).write_text(table[1])
    message = refusal(tmp_path / "in")
    assert table[0] + " line" in message and "does not exist" in message
    folder = convert(tmp_path / "in", "--bad-rows", "skip", *RAGGED)
    assert [(len(row["audio"]), row["column1"]) for row in rows_of(folder)] == [
        (5, b"ay"),
        (7, b"bee"),
    ]
    assert folder.manifest["ledger"]["rows"]["skipped"] == 1
    assert schema_of(folder).get("gain", ("float32", [])) == ("float32", [])
    assert len(head(tmp_path / "in/wavs/a.wav", "--bad-rows", "skip")) == 1
    save(tmp_path / "in/wavs/c.wav", noise(5))
    assert "c.wav: this clip has no row in" in refusal(tmp_path / "in")


def test_a_column_of_paths_or_of_bytes(tmp_path):
    wave = soundfile.read(save(tmp_path / "clips/a.flac", noise(2000)), dtype="float32")[0]
    table = tmp_path / "list.csv"
    table.write_text("clip,n\nclips/a.flac,1\nclips/gone.flac,2\n")
    assert 'list.csv line 3: the clip "clips/gone.flac" does not exist' in refusal(
        table, "--transform", "clip=log-mel"
    )
    (row,) = rows_of(convert(table, "--transform", "clip=log-mel", "--bad-rows", "skip"))
    assert_allclose(row["clip"], log_mel(wave), 0, TOLERANCE)

    held = io.BytesIO()
    soundfile.write(held, wave, 16000, format="WAV")
    clips = [
        {"bytes": held.getvalue(), "path": "elsewhere.wav"},
        {"bytes": None, "path": "clips/a.flac"},
    ]
    pq.write_table(pa.table({"audio": clips}), tmp_path / "hub.parquet")
    folder = convert(tmp_path / "hub.parquet", "--transform", "audio=audio")
    assert_array_equal([row["audio"] for row in rows_of(folder)], [wave, wave])
    assert repeats(folder)


@needs_shared
def test_real_speech(tmp_path):
    flags = ["--transform", "audio=log-mel", "--buckets", "2"]
    folder = write(tmp_path, "convert", REAL / "wav_micro_speech", *flags)
    batches = list(folder.load(batch_size=2))
    assert sorted(tuple(batch["audio"].shape[1:]) for batch in batches) == [(1, 80), (98, 80)]
    wave = tf.audio.decode_wav(tf.io.read_file(str(REAL / "wav_micro_speech/no_1000ms.wav"))).audio
    assert_allclose(next(iter(folder.load(bucket=1)))["audio"], log_mel(wave[:, 0]), 0, TOLERANCE)

    source = REAL / "hf_speech_commands"
    (batch,) = write(tmp_path, "convert", source, *flags).load(batch_size=10)
    table = pa.ipc.open_stream(source / "train/data-00000-of-00001.arrow").read_all().to_pylist()
    assert_allclose(batch["audio"], [log_mel(row["audio"]["array"]) for row in table], 0, TOLERANCE)
    (plain,) = write(tmp_path, "convert", source).load(batch_size=10)
    assert_array_equal(plain["audio/array"], [row["audio"]["array"] for row in table])
