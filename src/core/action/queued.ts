/** For the `reshape` of a request that GitLab only accepts, and carries out later. */
export function queued(message: string): () => { status: string; message: string } {
  return () => ({ status: 'queued', message });
}
