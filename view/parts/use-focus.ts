import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** Takes the focus when it opens, which also scrolls it into sight, and gives it back when it closes. */
export function useFocus<Target extends HTMLElement>(): RefObject<Target | null> {
  const target = useRef<Target>(null);
  useLayoutEffect(() => {
    const [opener, opened] = [document.activeElement as HTMLElement | null, target.current];
    opened?.focus();
    return () => {
      // Not if the user has moved on, or it closes by itself while they type in the chat.
      const isHere = document.activeElement === document.body || opened?.contains(document.activeElement);
      if (document.hasFocus() && isHere) opener?.focus();
    };
  }, []);
  return target;
}

export const onEscape =
  (close: () => void) =>
  (event: KeyboardEvent): void => {
    if (event.key === 'Escape') close();
  };
