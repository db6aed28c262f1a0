/** Checks what a user gives for reaching a server. An error never repeats a value, which may hold a credential. */
import { validateHeaderName, validateHeaderValue } from 'node:http';

export function httpUrl(text: string, what: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new Error(`${what}: Expected a URL that starts with http:// or https://.`);
}

export function httpHeaders(entries: string[][], mistake: string): Record<string, string> {
  const checked = entries.map((entry) => {
    const [name = '', value] = entry.map((part) => part.trim());
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value as string);
    } catch {
      throw new Error(mistake);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(checked) as Record<string, string>;
}
