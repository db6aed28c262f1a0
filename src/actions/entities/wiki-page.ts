import { fields } from '../../core/action/index.js';

/** @route GET /projects/:id/wikis/:slug */
export interface WikiPage {
  format?: string;
}

export const pageRow = fields<WikiPage>('slug title format');

export const pageView = [...pageRow, 'content'];
