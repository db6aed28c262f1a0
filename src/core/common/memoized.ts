/** Far above what the declarations give. It only keeps a key that varies by mistake from filling the memory. */
const MAX_KEYS = 10_000;

/** Works out once what follows from a declaration. */
export function memoized<Key, Value extends object>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new Map<Key, Value>();
  return (key) => {
    let value = values.get(key);
    if (value) return value;
    if (values.size === MAX_KEYS) values.clear();
    values.set(key, (value = compute(key)));
    return value;
  };
}
