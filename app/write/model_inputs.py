"""Makes (x, y, weights) of a batch."""

from __future__ import annotations

from typing import Any

from model_keys import _each_key, _keys_in
from spec import _OPS, COLUMNS, SAMPLE_WEIGHT

_IGNORED = -100


class _ModelInputs:
    """What load() was asked to give. `columns` are those that must be parsed for it."""

    def __init__(
        self,
        x: Any = None,
        y: Any = None,
        shift: bool = False,
        weights: bool = True,
        fills: bool = False,
    ) -> None:
        if (x is None and y is not None) or (shift and y is None):
            raise ValueError("y needs x, and shift needs y. Name the key of each.")
        self.x, self.y, self.shift, self.weights, self.fills = x, y, shift, weights, fills
        owners = {key: name for name, own in COLUMNS.items() for key in [name, *own["keys"]]}
        known = [*owners, *[SAMPLE_WEIGHT] * fills]
        keys = _keys_in(x) + _keys_in(y)
        for key in keys:
            if key not in known:
                raise ValueError(f"There is no key {key!r}. Choose from {known}.")
        targets = [COLUMNS.get(key, {}) for key in _keys_in(y)]
        if shift and not any("sequence" in target for target in targets):
            raise ValueError(f"shift needs a sequence, but each example has one value of {y!r}.")
        keys += [own[role] for own in targets for role in ("scored", "segments") if role in own]
        self.columns = set(COLUMNS) if x is None else {owners[k] for k in keys if k in owners}

    def among(self, tensors: list[dict[str, Any]]) -> list[dict[str, Any]]:
        return [tensor for tensor in tensors if tensor["column"] in self.columns]

    def of(self, batch: dict[str, Any]) -> Any:
        if self.x is None:
            return batch
        x = _each_key(self.x, batch.__getitem__)
        if self.y is None:
            # Keras would take a bare tuple for (x, y).
            return (x,) if isinstance(x, tuple) else x
        targets = {key: self._target(batch, key) for key in _keys_in(self.y)}
        y = _each_key(self.y, lambda key: targets[key][0])
        if not any(is_weighed for _, _, is_weighed in targets.values()):
            return x, y
        return x, y, _each_key(self.y, lambda key: targets[key][1])

    def _target(self, batch: dict[str, Any], key: str) -> tuple[Any, Any, bool]:
        """The target, its weights, and whether any of those can be 0."""
        y, column = batch[key], COLUMNS.get(key, {})
        shifts = self.shift and "sequence" in column
        # A loss takes the last axis for features, unless it varies or holds labels.
        axes = max(y.ndim - 2, int(shifts), *(axis + 1 for axis in column.get("axes", [])), 0)
        axes = y.ndim - 1 if "ignores" in column else axes
        real = scored = _OPS.ones_like(y[(..., *[0] * (y.ndim - 1 - axes))], dtype=bool)
        if "mask" in column:
            places = [slice(None) if axis in column["axes"] else None for axis in range(axes)]
            real = real & batch[column["mask"]][(slice(None), *places)]
        if "valid" in column:
            real = real & _OPS.all(batch[column["valid"]], tuple(range(1 + axes, y.ndim)))
        if "scored" in column:
            scored = scored & _beside(batch[column["scored"]], real)
        if shifts:
            real, scored = real & _moved_left(real), _moved_left(scored)
            if "segments" in column:
                ids = batch[column["segments"]]
                real = real & _beside(ids == _moved_left(ids), real)
            blank = _OPS.zeros_like(y) + _IGNORED if "ignores" in column else _OPS.zeros_like(y)
            y = _OPS.where(_beside(real, y), _moved_left(y), blank)
        can_be_zero = shifts or self.fills or {"mask", "valid", "scored", "ignores"} & set(column)
        if not self.weights:
            return y, None, False
        if "ignores" in column:
            real = real & (y != _IGNORED)
        counted = real & scored
        if self.fills:
            counted = counted & _beside(batch[SAMPLE_WEIGHT] > 0, real)
        # A weight of 0 does not stop a label of -100, or a NaN, from spoiling the loss.
        y = _OPS.where(_beside(real, y), y, _OPS.zeros_like(y))
        return y, _OPS.cast(counted, "float32"), bool(can_be_zero)


def _beside(flags: Any, values: Any) -> Any:
    """`flags` with axes of length 1 after its own, so that it has as many as `values`."""
    return flags[(..., *[None] * (values.ndim - flags.ndim))]


def _moved_left(batch: Any) -> Any:
    return _OPS.concat([batch[:, 1:], _OPS.zeros_like(batch[:, :1])], 1)
