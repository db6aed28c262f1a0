import { HttpGitLab } from '../../src/adapters/gitlab/http-gitlab.js';
import { path } from '../../src/core/gitlab/path.js';
import { Clock } from '../../src/core/ports/clock.js';

export const TOKEN = 'glpat-adapter-test-token';
const USER = path`/user`;

/** Pauses under 10 s pass at once and are recorded. Longer timers, which limit silence, wait for `advance`. */
class TestClock extends Clock {
  time = 0;
  pauses: number[] = [];
  timers = new Set<{ due: number; callback: () => void }>();

  now() {
    return this.time;
  }

  after(ms, callback) {
    if (ms < 10_000) {
      this.pauses.push(ms);
      const immediate = setImmediate(() => ((this.time += ms), callback()));
      return () => clearImmediate(immediate);
    }
    const timer = { due: this.time + ms, callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  advance(ms) {
    this.time += ms;
    for (const timer of [...this.timers]) if (timer.due <= this.time && this.timers.delete(timer)) timer.callback();
  }
}

const opened: HttpGitLab[] = [];

/** An adapter whose requests default to `GET /user`. */
export function adapterFor(gitlabUrl, options = {}, token = TOKEN) {
  const clock = new TestClock();
  const cancel = new AbortController();
  const gitlab = new HttpGitLab({ gitlabUrl, ...options }, clock);
  opened.push(gitlab);
  const access = { token, signal: cancel.signal };
  const request = (given = {}) => gitlab.request({ method: 'GET', path: USER, ...given }, access);
  const open = (given = {}) => gitlab.open({ method: 'GET', path: USER, ...given }, access);
  return { clock, cancel, request, open };
}

export function failureOf(work: Promise<unknown>): Promise<any> {
  return work.then(
    () => Promise.reject(new Error('It succeeded.')),
    (error) => error,
  );
}

export function zeros(chunks, chunkBytes = 512 * 1024) {
  const chunk = Buffer.alloc(chunkBytes);
  return {
    contentType: 'application/octet-stream',
    length: chunks * chunkBytes,
    async *open() {
      for (let sent = 0; sent < chunks; sent++) yield chunk;
    },
  };
}

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) delete process.env[name];
});

afterEach(() => Promise.all(opened.splice(0).map((gitlab) => gitlab.close())));
