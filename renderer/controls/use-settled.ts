import { useEffect, useState } from 'react';

const QUIET_MS = 120;

/** Debounces `value`, for what costs too much to draw at each move of a drag. */
export function useSettled<Value>(value: Value, quietMs = QUIET_MS): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), quietMs);
    return () => clearTimeout(timer);
  }, [value, quietMs]);
  return settled;
}
