import lockfile from 'proper-lockfile';

/** For 40 s: longer than a refresh may take, and than the 10 s after which a dead process's lock is free. */
const RETRIES = { retries: 400, factor: 1, minTimeout: 100 };

/** Gives the function that releases the lock. */
export async function lock(file: string): Promise<() => Promise<void>> {
  // A lock is lost when the machine sleeps. The holder must still store what GitLab gave it, so that is no error.
  const release = await lockfile.lock(file, { realpath: false, retries: RETRIES, onCompromised: () => {} });
  return () => release().catch(() => {});
}
