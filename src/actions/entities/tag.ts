import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/repository/tags/:tag_name */
export interface Tag {
  commit?: { id: string } | null;
}

export const tagView = fields<Tag>(`
  name message protected created_at commit.id commit.title commit.author_name commit.committed_date release.tag_name`);
