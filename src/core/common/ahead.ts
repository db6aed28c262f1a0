/** A read that is started before it is known to be needed. It fails only the code that awaits it. */
export function ahead<Value>(read: Promise<Value>): Promise<Value> {
  read.catch(() => undefined);
  return read;
}
