/** @route GET /events */
export interface UserEvent {
  project_id?: number | null;
  action_name?: string;
  target_type?: string | null;
  target_iid?: number | null;
  target_title?: string | null;
  created_at?: string;
  note?: { noteable_type?: string; noteable_iid?: number | null };
  push_data?: { ref?: string | null; commit_to?: string | null };
}
