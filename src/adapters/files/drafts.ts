// The temporary files of the downloads under way. A process that ends takes them with it.
import { rmSync } from 'node:fs';
import { constants } from 'node:os';

/** Those that end a process unless it listens, and that leave it fit to run a listener. */
const SIGNALS = (
  ['SIGHUP', 'SIGINT', 'SIGTERM', 'SIGQUIT', 'SIGABRT', 'SIGALRM', 'SIGUSR2', 'SIGXCPU', 'SIGPWR', 'SIGBREAK'] as const
).filter((signal) => signal in constants.signals);

const drafts = new Set<string>();

/** Returns the function that ends the watch. */
export function removeAtExit(draft: string): () => void {
  if (drafts.size === 0) {
    process.on('exit', removeDrafts);
    SIGNALS.forEach(listenFor);
  }
  drafts.add(draft);
  return () => {
    drafts.delete(draft);
    if (drafts.size > 0) return;
    process.off('exit', removeDrafts);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}

function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/** First and once, so that each listener sees the others as they would be without this one. */
function listenFor(signal: NodeJS.Signals): void {
  if (!process.listeners(signal).includes(onSignal)) process.prependOnceListener(signal, onSignal);
}

/** Leaves what a signal does as it is: a listener decides, and without one the process ends. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 0) {
    // Nest raises the signal again once it has shut down.
    process.nextTick(() => drafts.size > 0 && listenFor(signal));
    return;
  }
  removeDrafts();
  // Windows can raise few signals, and each ends the process.
  process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : signal);
}
