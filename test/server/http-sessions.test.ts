import { StoredSessions } from '../../src/adapters/mcp/http/sessions.js';
import { ManualClock } from '../support/in-process.js';

it('expires 1,000 idle MCP sessions and frees their slots, but keeps one with a running call', () => {
  const clock = new ManualClock();
  const sessions = new StoredSessions({ sessionTimeout: 60_000, maxSessions: 1000 }, clock);
  const callers = Array.from({ length: 1000 }, (_, n) => ({ id: `caller-${n}`, token: '' }));
  const [busy, idle] = callers.map((caller) => sessions.open(caller, false));
  busy.hold();
  expect(() => sessions.open(callers[0], false)).toThrow('--max-sessions');

  while (clock.pauses > 0) clock.tick();
  expect(() => sessions.find(callers[1], idle.id)).toThrow('Session not found');
  expect(sessions.find(callers[0], busy.id)).toBe(busy);
  expect(callers.slice(1).map((caller) => sessions.open(caller, false))).toHaveLength(999);
});
