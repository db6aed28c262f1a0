import { useEffect, useRef } from 'preact/hooks';

/** Runs `effect` when `value` changes from one known value to another. */
export function useOnChange(value: string | undefined, effect: () => void): void {
  const last = useRef(value);
  useEffect(() => {
    if (last.current !== undefined && last.current !== value) effect();
    last.current = value;
  }, [value]);
}
