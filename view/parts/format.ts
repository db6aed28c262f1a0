/** The two largest units, as in `4m 05s`. */
export function duration(seconds: number): string {
  const [hours, minutes, rest] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, Math.floor(seconds % 60)];
  const padded = (count: number): string => String(count).padStart(2, '0');
  return hours ? `${hours}h ${padded(minutes)}m` : minutes ? `${minutes}m ${padded(rest)}s` : `${rest}s`;
}

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** GitLab's `snake_case` as words. */
export const words = (name: string): string => name.replaceAll('_', ' ');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
