import type { Reply } from './reply.js';
import type { LoggedRequest } from './request.js';
import type { Trap } from './trap.js';

/** `usual` gives the stand-in's own answer, which is also sent when the handler returns nothing. */
export type ScriptHandler = (
  request: LoggedRequest,
  usual: () => Promise<Reply>,
) => Reply | void | Promise<Reply | void>;

export interface Hold {
  /** The request has reached the point where it is held. */
  arrived: Promise<LoggedRequest>;
  /** The client has left. TCP hides that behind unread bytes, so for a stopped upload call `release` first. */
  aborted: Promise<void>;
  release: () => void;
}

interface Rule {
  matches: (request: LoggedRequest) => boolean;
  skip: number;
  times: number;
}

/** `:name` matches one segment and `*` anything; each is a capture group. */
export function pathMatcher(pattern: string): RegExp {
  const literal = pattern.replace(/[.+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`^${literal.replaceAll('*', '(.*)').replace(/(?<=\/):(\w+)/g, '(?<$1>[^/]+)')}$`);
}

function rule(method: string, path: string | RegExp, skip: number, times: number): Rule {
  const matcher = typeof path === 'string' ? pathMatcher(path) : path;
  return { skip, times, matches: (request) => [request.method, '*'].includes(method) && matcher.test(request.path) };
}

/** Every rule that matches counts the request towards its `skip`; the first one that is due takes it. */
function take<R extends Rule>(rules: R[], request: LoggedRequest): R | undefined {
  const [due] = rules.filter((each) => each.times > 0 && each.matches(request) && each.skip-- <= 0);
  if (due) due.times--;
  return due;
}

function signal<T = void>(): [Promise<T>, (value: T) => void] {
  let fire!: (value: T) => void;
  return [new Promise<T>((resolve) => (fire = resolve)), fire];
}

/** What a test has asked for in place of the usual behaviour. */
export class Script {
  private replies: (Rule & { reply: Reply | ScriptHandler })[] = [];
  private holds: (Rule & { trap: (request: LoggedRequest) => Trap; release: () => void })[] = [];

  /**
   * Answers matching requests, whatever their token, after letting `skip` of them pass. Rules with `times` are used up
   * in the order given and go before those without, of which the latest wins. The method may be `*`.
   */
  on(method: string, path: string | RegExp, reply: Reply | ScriptHandler, { times = Infinity, skip = 0 } = {}): void {
    const counted = this.replies.filter((each) => each.times < Infinity).length;
    this.replies.splice(counted, 0, { ...rule(method, path, skip, times), reply });
  }

  /**
   * Holds one matching request, after letting `skip` of them pass. It is held before it takes effect, and has none if
   * the client leaves meanwhile. With `afterBytes`, it is held that far into its upload, or else into its reply.
   */
  hold(method: string, path: string | RegExp, options: { afterBytes?: number; skip?: number } = {}): Hold {
    const [arrived, arrive] = signal<LoggedRequest>();
    const [aborted, abort] = signal();
    const [released, release] = signal();
    const trap = (request: LoggedRequest): Trap => ({
      afterBytes: options.afterBytes,
      abort,
      wait() {
        arrive(request);
        return Promise.race([released, aborted]);
      },
    });
    this.holds.push({ ...rule(method, path, options.skip ?? 0, 1), trap, release });
    return { arrived, aborted, release };
  }

  replyFor(request: LoggedRequest): Reply | ScriptHandler | undefined {
    return take(this.replies, request)?.reply;
  }

  holdFor(request: LoggedRequest): Trap | undefined {
    return take(this.holds, request)?.trap(request);
  }

  clear(): void {
    for (const hold of this.holds) hold.release();
    this.replies = [];
    this.holds = [];
  }
}
