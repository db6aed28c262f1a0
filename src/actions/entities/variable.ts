/** @route GET /projects/:id/variables/:key */
export interface Variable {
  key?: string;
  environment_scope?: string;
  protected?: boolean;
  masked?: boolean;
  hidden?: boolean;
}
