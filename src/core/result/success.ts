/** The result of a write that GitLab answers with nothing to show. */
export const SUCCESS = { status: 'success', message: 'Action completed successfully.' };
