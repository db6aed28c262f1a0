import type { VNode } from 'preact';

/** Strokes on a grid of 16. */
const PATHS = {
  check: 'M5 8.3l2 2 4-4.4',
  cross: 'M5.7 5.7l4.6 4.6m0-4.6l-4.6 4.6',
  exclaim: 'M8 4.7v3.8m0 2.7v.1',
  pause: 'M6.5 5.7v4.6m3-4.6v4.6',
  slash: 'M5.5 5.5l5 5',
  skip: 'M5.2 6l2 2-2 2m3.6-4l2 2-2 2',
  clock: 'M8 5v3.2l2 1.2',
  hand: 'M6.7 5.7v4.6L10.4 8z',
  arc: 'M8 1a7 7 0 0 1 7 7',
  none: '',
  retry: 'M13 8a5 5 0 1 1-1.6-3.7L13 5.8M13 2.6v3.2H9.8',
  play: 'M5 3.3v9.4L12.6 8z',
  stop: 'M4.8 4.8h6.4v6.4H4.8z',
  close: 'M4 4l8 8m0-8l-8 8',
  chevron: 'M6 4l4 4-4 4',
  out: 'M6 4h6v6m0-6l-8 8',
  branch:
    'M5 2.5v7m0 0a1.8 1.8 0 1 0 0 3.6 1.8 1.8 0 0 0 0-3.6M11 6.4a1.8 1.8 0 1 0 0-3.6 1.8 1.8 0 0 0 0 3.6c0 2.4-2 3.1-4.6 3.7',
  up: 'M8 12.5v-9M4.5 7L8 3.5 11.5 7',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, ringed }: { name: IconName; ringed?: boolean }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" aria-hidden="true">
      {ringed && <circle cx="8" cy="8" r="7" />}
      <path d={PATHS[name]} />
    </svg>
  );
}
