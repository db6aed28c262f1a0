// Tells whether a command failed for a reason outside the commit. The words are those of operating systems, protocols
// and HTTP, which every toolchain passes on.
import type { LogLine } from './cleaner.js';
import { anyOf, blamesCode, isComparison, type LineRole } from './signals.js';

const MACHINE = anyOf(
  'i',
  /no space left|\bENOSPC\b(?!.*watch)|disk quota exceeded|not enough (?:disk )?space|disk (?:is )?full|enough free space/,
  /input\/output error|stale (?:nfs )?file handle|text file busy|fork: (?:retry: )?resource temporarily/,
  /cannot allocate memory|\bENOMEM\b|OOMKilled|memory allocation of \d+ bytes failed|LLVM ERROR: out of memory/,
  /signal:? (?:9\b|killed)|(?:signal|by|with):? \W?SIGKILL|killed signal terminated|(?:^|\d |\] |: )killed(?:$| {2})/,
  /exit(?:ed with)?(?: exit)? (?:code|status|value):? 137\b/,
  /cannot connect to the docker daemon|temporary failure (?:in name resolution|resolving)|\bEAI_AGAIN\b/,
);
const TOOL_CRASH = anyOf(
  'i',
  /internal compiler error|compiler unexpectedly panicked|command failed due to signal|daemon disappeared unexpectedly/,
  /\b(?:rustc|gcc|cc1\w*|clang|ld|lld|javac|swiftc)\b.{0,40}\b(?:interrupted by|terminated with|signal) (?:SIG|signal|\d)/,
);
const NETWORK = anyOf(
  'i',
  /could(?: not|n't) resolve (?:host|proxy)|failed to (?:resolve|lookup) address|name or service not known|no such host/,
  /\b(?:ENOTFOUND|ETIMEDOUT|ESOCKETTIMEDOUT|ECONN(?:RESET|REFUSED|ABORTED)|E(?:NET|HOST)UNREACH)\b|UnknownHostException/,
  /connection (?:was )?(?:timed? ?out|reset|refused|aborted|broken|closed)|(?:unable|failed|could(?: not|n't)) (?:to )?connect/,
  /network (?:is unreachable|error|failure|timeout)|no route to host|cannot assign requested address|socket hang up/,
  /i\/o timeout|(?:handshake|read|connect|socket|operation|request) time(?:d )?out|Client\.Timeout|timeout was reached/,
  /early EOF|unexpected disconnect|hung up unexpectedly|RPC failed|transfer closed|empty reply from server/,
  /(?:closed|lost|terminated) (?:the )?connection|use of closed network|stream error|IncompleteRead|premature end of/,
  /\b(?:SSL|TLS)[ _](?:error|connect|read|syscall)|gnutls_handshake|server misbehaving/,
  / EOF(?<=https?:\S+ (?:unexpected )?EOF)/,
);
const SERVICE = anyOf(
  'i',
  /bad gateway|service (?:temporarily )?unavailable|gateway time-?out|internal server error|too ?many ?requests/,
  /\b(?:HTTP(?:\/[\d.]+)?|status|code|error|response|returned|got)[ :=]{1,3}(?:50[0234]|52\d|429)\b|\bE(?:50[0234]|429)\b/,
  /rate limit (?:exceeded|reached)|too many (?:clients|connections)|database system is (?:starting|shutting|in recovery)/,
);
/** A download that came damaged, or a cache or clone that another job has left so. */
const LEFTOVERS = anyOf(
  'i',
  /hash sum mismatch|file has unexpected size|invalid signature was encountered|could not get lock/,
  /fatal: bad object|(?:object|pack ?file|index file) .{0,80}\bcorrupt|\.lock'?: file exists/,
);

/** `reach` is how many lines may follow. A build goes on for a while on a broken machine, but not without a download. */
const KINDS = [
  { pattern: MACHINE, isLocal: true, reach: 300 },
  { pattern: TOOL_CRASH, isLocal: true, reach: 300 },
  { pattern: anyOf('i', NETWORK, SERVICE, LEFTOVERS), isLocal: false, reach: 40 },
];
const ANY_KIND = anyOf('i', ...KINDS.map(({ pattern }) => pattern));

const LONGEST_REACH = Math.max(...KINDS.map(({ reach }) => reach));

/** Lines are held unread, and let go a few at a time. Most turn out too far from the end to be worth the patterns. */
const HELD_LINES = { most: LONGEST_REACH + 100, step: 50 };

/** The job's own server did not start, or the other side's answer would be the same next time. */
const LASTING =
  /localhost|127\.0\.0\.1|0\.0\.0\.0|(?<![\w:])::1\b|certificate|x509|authentication failed|\b40[134] [A-Z]/i;
const TRIES_AGAIN = /\bretrying\b|will retry|tries remaining|trying again/i;
const GAVE_UP =
  /(?:failed to|unable to|could(?: not|n't)) (?:fetch|download|get|load|update|pull|clone|locate|find a version)/i;

interface Sighting {
  readonly line: LogLine;
  readonly kind: (typeof KINDS)[number];
  /** The lines since, stack frames apart. */
  age: number;
  /** False for a warning or a retry, until the tool gives up. */
  isFinal: boolean;
  belongsToFailedTest: boolean;
}

/** Follows one command's output. Tools survive outages and tests stage them, so what comes after one decides. */
export class OutageWatch {
  private readonly held: { line: LogLine; role: LineRole }[] = [];
  private sightings: Sighting[] = [];
  private lastTest?: 'pass' | 'fail';
  private hasPassedTests = false;

  add(line: LogLine, role: LineRole): void {
    if (role === 'frame' || role === 'source') return;
    const { held } = this;
    if (held.push({ line, role }) < HELD_LINES.most) return;
    const oldest = held.splice(0, HELD_LINES.step);
    const areOutOfReach = held.filter((each) => each.role !== 'pass').length > LONGEST_REACH;
    if (areOutOfReach) this.sightings = [];
    for (const each of oldest) {
      if (areOutOfReach) this.followTests(each.role);
      else this.read(each.line, each.role);
    }
  }

  /** The line that shows the outage which ended the command, if one did. */
  outage(): LogLine | undefined {
    for (const { line, role } of this.held.splice(0)) this.read(line, role);
    return this.sightings.find(({ isFinal }) => isFinal)?.line;
  }

  private read(line: LogLine, role: LineRole): void {
    const { text } = line;
    const kind = role === 'pass' ? undefined : kindIn(text);
    if (this.sightings.length > 0) this.sightings = this.sightings.filter((each) => survives(each, text, role, !!kind));
    this.followTests(role);

    // A test's name and what it expects may well speak of an outage.
    if (!kind || isComparison(text) || (role === 'fail' && /^\W|^not ok|^\d+\)/.test(text))) return;
    if (!kind.isLocal && (this.hasPassedTests || LASTING.test(text))) return;
    const isFinal = role !== 'warning' && !TRIES_AGAIN.test(text);
    // One of each kind is enough, and a retry says less than a failure.
    if (!isFinal && this.sightings.some((each) => each.kind === kind && each.isFinal)) return;
    const sighting = { line, kind, age: 0, isFinal, belongsToFailedTest: this.lastTest === 'fail' };
    this.sightings = [...this.sightings.filter((each) => each.kind !== kind), sighting];
  }

  private followTests(role: LineRole): void {
    if (role === 'pass' || role === 'fail') this.lastTest = role;
    this.hasPassedTests ||= role === 'pass';
  }
}

function kindIn(text: string): Sighting['kind'] | undefined {
  if (!ANY_KIND.test(text)) return undefined;
  // A compiler quotes the names in the code, and those may be ETIMEDOUT or the like.
  const words = blamesCode(text) ? text.replace(/['"‘`]\w+['"’`]/g, '') : text;
  return KINDS.find(({ pattern }) => pattern.test(words));
}

function survives(sighting: Sighting, text: string, role: LineRole, isOutage: boolean): boolean {
  const { kind } = sighting;
  sighting.isFinal ||= role !== 'warning' && GAVE_UP.test(text);
  sighting.belongsToFailedTest ||= role === 'fail';
  if (role === 'pass') return kind.isLocal && sighting.belongsToFailedTest;
  return ++sighting.age <= kind.reach && (isOutage || kind.isLocal || role === 'warning' || !blamesCode(text));
}
