import { type Action, type Call, GitLabError, type JsonObject } from '../../core/action/index.js';

/** A refusal by GitLab that does not mean what its status usually does. */
interface KnownRefusal {
  readonly status: number;
  /** What GitLab's message holds. */
  readonly says?: RegExp;
  /** A message in place of GitLab's and the general advice, or a result where nothing is wrong. */
  readonly means: string | ((input: JsonObject, call: Call, error: GitLabError) => Promise<object> | object);
}

export function withRefusals(action: Action, ...refusals: KnownRefusal[]): Action {
  return {
    ...action,
    async run(input, call) {
      try {
        return await action.run(input, call);
      } catch (error) {
        if (!(error instanceof GitLabError)) throw error;
        const { fault, message } = error;
        const means = refusals.find(
          ({ status, says }) => status === fault.status && (says?.test(message) ?? true),
        )?.means;
        if (means === undefined) throw error;
        if (typeof means !== 'string') return means(input, call, error);
        throw new GitLabError('gitlab', `GitLab answered ${fault.status}. ${means}`, fault);
      }
    },
  };
}
