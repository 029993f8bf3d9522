"""The jobs of docs/text.md, as they are printed."""

import re

from driver import open_folder, rows_of
from manual import blocks_of, reading_in
from readers import check_tfds


def test_the_text_jobs_run_and_a_model_learns_the_answers(tmp_path):
    printed = ""
    with reading_in(tmp_path) as reader:
        for block in blocks_of("docs/text.md"):
            printed += reader.run(block)
            if "format: parallel" in block.code:
                check_two_groups(open_folder(tmp_path / "out"))
    losses, held_out = (re.findall(rf" {name}: (\S+)", printed) for name in ("loss", "val_loss"))
    assert len(losses) == len(held_out) == 2
    assert max(float(losses[-1]), float(held_out[-1])) < float(losses[0]) / 2


def check_two_groups(folder):
    """Segment k of each side has as many "and"s as the other has "und"s."""
    and_id, und_id = 11, 64
    for row in rows_of(folder):
        counts = [
            [
                sum(
                    own == word and at == segment
                    for own, at in zip(row[side], row[f"{side}_segment_ids"])
                )
                for segment in range(1, max(row[f"{side}_segment_ids"]) + 1)
            ]
            for side, word in (("en", and_id), ("de", und_id))
        ]
        assert counts[0] == counts[1]
    check_tfds(folder)
