// GraphQL names each object by a global id. Callers see and give only the number at its end.

const GLOBAL_ID = /^gid:\/\/gitlab\/([\w:]+)\/([^/?\s]+)$/;

/** `type` is GitLab's model, as in `WorkItem` or `Iterations::Cadence`. */
export function globalId(type: string, id: string | number): string {
  return `gid://gitlab/${type}/${id}`;
}

export function parseGlobalId(value: unknown): { type: string; id: string } | undefined {
  const [, type, id] = (typeof value === 'string' && GLOBAL_ID.exec(value)) || [];
  return type && id ? { type, id } : undefined;
}

/** The id that REST has for the same object: a number, or a thread's hash. Any other value stays as it is. */
export function plainId(value: unknown): unknown {
  const id = parseGlobalId(value)?.id;
  if (id === undefined) return value;
  return /^\d{1,15}$/.test(id) ? Number(id) : id;
}
