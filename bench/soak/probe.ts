// Preloaded into the server. It answers each IPC message with the process's vital signs.
import { readdirSync } from 'node:fs';
import { Socket } from 'node:net';
import * as v8 from 'node:v8';

export interface Vitals {
  /** Bytes of JavaScript objects and of buffers. */
  heap: number;
  rss: number;
  peakRss: number;
  cpuMs: number;
  /** The longest that the event loop was held since the last message, where it is watched. */
  stallMs: number;
  descriptors: number;
  /** These two are counted only after a collection. */
  sockets: number;
  timers: number;
}

// Collects garbage and counts the instances that are left, so it also finds a timer that was unref'd.
const { queryObjects } = v8 as unknown as { queryObjects: (type: unknown, options: { format: 'count' }) => number };
const Timeout = setTimeout(() => {}).constructor;

// On a busy machine a late timer may only mean that the process had to wait for a core, so CPU time counts too.
function clocks(): [wall: number, cpu: number] {
  const { user, system } = process.cpuUsage();
  return [performance.now(), (user + system) / 1000];
}
let stallMs = 0;
let last = clocks();
if (process.env.SOAK_WATCH_LOOP) {
  setInterval(() => {
    const now = clocks();
    stallMs = Math.max(stallMs, Math.min(now[0] - last[0], now[1] - last[1]));
    last = now;
  }, 2);
}

process.on('message', (collect: boolean) => {
  const [sockets = 0, timers = 0] = collect
    ? [Socket, Timeout].map((type) => queryObjects(type, { format: 'count' }))
    : [];
  const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  process.send?.({
    heap: heapUsed + arrayBuffers,
    rss,
    peakRss: maxRSS * 1024,
    cpuMs: (userCPUTime + systemCPUTime) / 1000,
    stallMs,
    sockets,
    timers,
    descriptors: readdirSync('/dev/fd').length,
  } satisfies Vitals);
  // The collection was the probe's own stall.
  [stallMs, last] = [0, clocks()];
});

// The server does not outlive the run, however that ends.
process.on('disconnect', () => process.exit(1));

// A faster clock lets a stall run into the server's real limits, which are minutes long.
const speed = Number(process.env.SOAK_CLOCK_SPEED);
if (speed > 1) {
  const [realNow, realTimeout, start] = [Date.now, setTimeout, Date.now()];
  Date.now = () => start + (realNow() - start) * speed;
  const fastTimeout = (callback: () => void, ms = 0, ...rest: []): unknown =>
    realTimeout(callback, ms / speed, ...rest);
  Object.assign(globalThis, { setTimeout: fastTimeout });
}
