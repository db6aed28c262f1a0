/** @route GET /projects/:id/issues */
export interface ListedIssue {
  iid: number;
  title?: string;
  description?: string | null;
  state?: string;
  due_date?: string | null;
  references?: { full?: string };
  epic?: { iid?: number; group_id?: number; title?: string } | null;
}

/** @route GET /projects/:id/issues/:iid/links */
export interface LinkedIssue extends ListedIssue {
  link_type?: string;
}
