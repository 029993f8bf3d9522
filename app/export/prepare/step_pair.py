"""The step tokenize, for a pair of texts."""

from __future__ import annotations

from typing import Any

from load_tokenizer import _ids
from prepare_values import _has_inputs, _plain, _text


def _tokenize_pair(
    row: dict[str, Any],
    tokenizer: Any,
    pair: list[str],
    made: list[str],
    length: int = 2**31,
    overlap: int | None = None,
    answer: dict[str, str] | None = None,
    end_id: int | None = None,
) -> list[dict[str, Any]] | None:
    if not _has_inputs(row, pair, made):
        return None
    if any(row[name] is None for name in pair):
        raise ValueError(f"One of {pair} is None. Give both texts.")
    first = _ids(tokenizer, _text(row[pair[0]]))
    second = tokenizer.encode(_text(row[pair[1]]), add_special_tokens=False)
    # The special tokens around two texts, in which 0 and 1 stand for those.
    probe = tokenizer.encode("a", "a")
    places = list(zip(probe.sequence_ids, probe.ids, probe.type_ids))
    frame = [
        own
        for at, own in enumerate(places)
        if own[0] is None or probe.sequence_ids.index(own[0]) == at
    ]
    if end_id is not None and (frame[-1][0] is not None or frame[-1][1] != end_id):
        frame.append((None, end_id, next(own[2] for own in frame if own[0] == 1)))
    room, count = length - len(frame) + 2, len(second.ids)
    size = room - len(first)
    if overlap is None and count > size:
        # The longer text is cut first.
        shorter = min(len(first), count, room // 2)
        first = first[: room - shorter if len(first) > count else shorter]
        size = count = room - len(first)
    if overlap is not None and count > size <= overlap:
        raise ValueError(f"{pair[0]!r} leaves a window no room to move on. Shorten it.")
    starts = (
        range(0, count - overlap, size - overlap) if overlap is not None and count > size else [0]
    )
    # An empty list of answers has no fields, and means that there is no answer.
    has_answer = answer is not None and (
        answer["text"] in row or row.get(answer["text"].rpartition("/")[0]) == []
    )
    tokens = _answer_tokens(row, pair[1], answer or {}, second.offsets) if has_answer else []
    rows = []
    for start in starts:
        texts, end = [first, second.ids[start : min(start + size, count)]], min(start + size, count)
        parts = [([own] if text is None else texts[text], kind) for text, own, kind in frame]
        values: list[Any] = [[own for ids, _ in parts for own in ids]]
        values.append([kind for ids, kind in parts for _ in ids])
        before = [own[0] for own in frame].index(1) - 1 + len(first) - start
        is_inside = bool(tokens) and start <= tokens[0] and tokens[-1] < end
        if has_answer:
            values += [before + tokens[0], before + tokens[-1]] if is_inside else [0, 0]
        rows.append({**row, **dict(zip(made, values))})
    return rows


def _answer_tokens(row: dict[str, Any], context: str, answer: dict[str, str], offsets: Any) -> Any:
    """The numbers of the tokens that hold the first answer."""
    given = (_plain(row.get(answer[key])) for key in ("text", "start"))
    text, start = ((own or [None])[0] if isinstance(own, list) else own for own in given)
    if not (text or "").strip():
        return []
    if start is None or row[context][start : start + len(text)] != text:
        raise ValueError(f"The answer {text!r} is not at {start}. Correct {answer['start']!r}.")
    low, high = start + len(text) - len(text.lstrip()), start + len(text.rstrip())
    return [at for at, (begin, end) in enumerate(offsets) if end > low and begin < high]
