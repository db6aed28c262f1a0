import { StoredSessions } from '../../src/adapters/mcp/http/sessions.js';
import { ManualClock } from '../support/in-process.js';

const handshake = { showsForms: false };

it('expires 1,000 idle MCP sessions and frees their slots, but keeps one with a running call', () => {
  const clock = new ManualClock();
  const sessions = new StoredSessions({ sessionTimeout: 60_000, maxSessions: 1000 }, clock);
  const callers = Array.from({ length: 1000 }, (_, n) => ({ id: `caller-${n}`, token: '' }));
  const all = callers.map((caller) => sessions.open(caller, handshake));
  const [busy, idle] = all;
  for (const session of all) session.hold();
  expect(() => sessions.open(callers[0], handshake)).toThrow('--max-sessions');
  for (const session of all.slice(1)) session.release();

  while (clock.pauses > 0) clock.tick();
  expect(() => sessions.find(callers[1], idle.id)).toThrow('Session not found');
  expect(sessions.find(callers[0], busy.id)).toBe(busy);
  expect(callers.slice(1).map((caller) => sessions.open(caller, handshake))).toHaveLength(999);
});
