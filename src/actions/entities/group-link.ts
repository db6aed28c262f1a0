/** A group that another is shared with. */
interface GroupLink {
  group_id?: number;
  member_role_id?: number | null;
}

/** @route POST /groups/:id/share */
export interface SharedGroup {
  shared_with_groups?: GroupLink[];
}
