import type { Era } from '../wire/messages.js';
import type { Via } from '../wire/wire.js';

/** How a server is put in each mode, and where its frames and questions then travel. */
export const MODES = {
  stdio: { flags: [], frames: 'stdio' },
  'sse-stateless': { flags: ['--http'], frames: 'post' },
  'sse-sessions': { flags: ['--http', '--stateless=false'], frames: 'post' },
  'json-stateless': { flags: ['--http', '--json-response'], frames: 'dropped' },
  'json-sessions': { flags: ['--http', '--json-response', '--stateless=false'], frames: 'get' },
} as const;

export type Mode = keyof typeof MODES;
export const MODE_NAMES = Object.keys(MODES) as Mode[];

export const transportOf = (mode: Mode): 'stdio' | 'http' => (mode === 'stdio' ? 'stdio' : 'http');

export const SURFACES = ['dynamic', 'meta', 'individual'] as const;
export type Surface = (typeof SURFACES)[number];

export type Delivery = Via | 'dropped';

/** What was meant for the GET stream is dropped if the client holds none, and 2026-07-28 has none to hold. */
export function deliveryOf(mode: Mode, era: Era, getStream: boolean): Delivery {
  const { frames } = MODES[mode];
  return frames === 'get' && (era === 2026 || !getStream) ? 'dropped' : frames;
}
