import { useEffect, useState } from 'react';

const QUIET_MS = 120;

/** `value`, once it has stopped changing. It is for what costs too much to draw at each move of a drag. */
export function useSettled<Value>(value: Value): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), QUIET_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled ?? value;
}
