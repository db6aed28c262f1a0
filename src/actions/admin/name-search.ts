import { text } from '../../core/action/index.js';

/** For a reply that GitLab neither pages nor filters: see `isNamedLike`. */
export const nameSearch = { search: text('Only names with all of these words').notSent() };

export function isNamedLike(name: unknown, search = ''): boolean {
  const words = search.toLowerCase().split(/[\s_.-]+/);
  return words.every((word) => String(name).toLowerCase().includes(word));
}
