import type { VNode } from 'preact';
import { words } from './format.js';
import { Icon, type IconName } from './icon.js';

type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'idle' | 'off';
type Look = readonly [label: string, tone: Tone, icon: IconName];

/** Each has a shape of its own, so that none is told by colour alone. In the order of the progress bar. */
const LOOKS = new Map<string, Look>([
  ['success', ['passed', 'good', 'check']],
  ['warning', ['allowed to fail', 'warn', 'exclaim']],
  ['failed', ['failed', 'bad', 'cross']],
  ['canceled', ['canceled', 'off', 'slash']],
  ['skipped', ['skipped', 'off', 'skip']],
  ['manual', ['manual', 'off', 'hand']],
  ['running', ['running', 'busy', 'arc']],
  ['canceling', ['canceling', 'busy', 'slash']],
  ['scheduled', ['delayed', 'idle', 'clock']],
  ['created', ['not started', 'idle', 'none']],
]);

/** GitLab has several words for waiting, and may add more. */
export function lookOf(status: string): { label: string; tone: Tone; icon: IconName } {
  const [label, tone, icon] = LOOKS.get(status) ?? [words(status), 'idle', 'pause'];
  return { label, tone, icon };
}

export function inBarOrder(a: string, b: string): number {
  const order = [...LOOKS.keys()];
  const place = (status: string): number => (LOOKS.has(status) ? order.indexOf(status) : order.length - 1.5);
  return place(a) - place(b);
}

/** `silent` where the words stand beside it. */
export function StatusIcon({ status, silent }: { status: string; silent?: boolean }): VNode {
  const { label, tone, icon } = lookOf(status);
  return (
    <span class={`status ${tone}`} {...(!silent && { role: 'img', 'aria-label': label, title: label })}>
      <Icon name={icon} ringed />
    </span>
  );
}
