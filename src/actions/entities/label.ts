/** @route GET /projects/:id/labels/:name */
export interface Label {
  id?: number;
  name?: string;
  is_project_label?: boolean;
}
