// A snippet is a user's own, or a project's.
import { inProject, integer, type Params } from '../../core/action/index.js';

export interface SnippetOwner {
  readonly noun: string;
  /** Of its snippets. */
  readonly route: `/${string}`;
  readonly params: Params;
  /** The id and the tool of one of its actions. */
  named(verb: string): { id: string; tool: string };
  /** The other actions whose work that one can do. */
  usesOf(verb: string): string[];
}

export const snippetParam = { snippet_id: integer('Snippet number ($)', { minimum: 1 }).required() };

export const PERSONAL: SnippetOwner = {
  noun: 'personal snippet',
  route: '/snippets',
  params: {},
  named: (verb) => ({ id: `snippet.${verb}`, tool: `gitlab_snippet_${verb}` }),
  // These routes also find a project's snippet by its number.
  usesOf: (verb) => [OF_PROJECT.named(verb).id],
};

export const OF_PROJECT: SnippetOwner = {
  noun: 'project snippet',
  route: '/projects/:project_id/snippets',
  params: inProject,
  named: (verb) => ({ id: `snippet.project_${verb}`, tool: `gitlab_project_snippet_${verb}` }),
  usesOf: () => [],
};
