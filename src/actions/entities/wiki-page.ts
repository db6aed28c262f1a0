import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/wikis/:slug */
export interface WikiPage {
  slug?: string;
  title?: string;
  format?: string;
  content?: string;
}

export const pageRow = fields<WikiPage>('slug title format');

export const pageView = [...pageRow, 'content'];
