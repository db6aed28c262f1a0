const TICK_MS = 10;

/** Runs `work`, and says whether this process was kept from running for most of that time, as on a loaded machine. */
export async function stallsDuring(work: () => Promise<void>): Promise<boolean> {
  const start = performance.now();
  let [last, lost] = [start, 0];
  const tick = (): void => {
    const now = performance.now();
    lost += Math.max(0, now - last - 2 * TICK_MS);
    last = now;
  };
  const timer = setInterval(tick, TICK_MS);
  await work().finally(() => clearInterval(timer));
  tick();
  return lost > (last - start) / 2;
}
