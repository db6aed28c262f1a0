// The temporary files of the downloads under way. A process that ends takes them with it.
import { rmSync } from 'node:fs';
import { constants } from 'node:os';

/** Those that end a process unless it listens, and that leave it fit to run a listener. */
const SIGNALS = (
  ['SIGHUP', 'SIGINT', 'SIGTERM', 'SIGQUIT', 'SIGABRT', 'SIGALRM', 'SIGUSR2', 'SIGXCPU', 'SIGPWR', 'SIGBREAK'] as const
).filter((signal) => signal in constants.signals);

const partials = new Set<string>();

/** Returns the function that ends the watch. */
export function removeAtExit(partial: string): () => void {
  if (partials.size === 0) {
    process.on('exit', removePartials);
    SIGNALS.forEach(listenFor);
  }
  partials.add(partial);
  return () => {
    partials.delete(partial);
    if (partials.size > 0) return;
    process.off('exit', removePartials);
    for (const signal of SIGNALS) process.off(signal, onSignal);
  };
}

function removePartials(): void {
  for (const partial of partials) rmSync(partial, { force: true });
}

/** First and once, so that each listener sees the others as they would be without this one. */
function listenFor(signal: NodeJS.Signals): void {
  if (!process.listeners(signal).includes(onSignal)) process.prependOnceListener(signal, onSignal);
}

/** Leaves what a signal does as it is: a listener decides, and without one the process ends. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 0) {
    // Nest raises the signal again once it has shut down.
    process.nextTick(() => partials.size > 0 && listenFor(signal));
    return;
  }
  removePartials();
  // Windows can raise few signals, and each ends the process.
  process.kill(process.pid, process.platform === 'win32' ? 'SIGTERM' : signal);
}
