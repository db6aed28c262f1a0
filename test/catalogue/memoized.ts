/** Works each answer out once. An action counts by its id. */
export function memoized<Args extends unknown[], Value>(work: (...args: Args) => Value) {
  const known = new Map<string, Value>();
  return (...args: Args) => {
    const key = args.map((arg: any) => arg.id ?? arg).join(' ');
    if (!known.has(key)) known.set(key, work(...args));
    return known.get(key)!;
  };
}
