import { fields, type View } from '../../core/action/index.js';

/** @route GET /projects/:id/releases/:tag_name/assets/links */
export interface ReleaseLink {
  id: number;
  name: string;
  url: string;
  link_type?: string;
  direct_asset_url?: string;
}

/** @route GET /projects/:id/releases/:tag_name */
export interface Release {
  name?: string | null;
  description?: string | null;
  assets?: { links?: ReleaseLink[] };
  _links?: { self?: string };
}

export const releaseView = fields<Release>(`
  tag_name name description released_at author.username commit.short_id assets.links.id assets.links.name
  assets.links.url _links.self`);

export const linkRow = fields<ReleaseLink>('id name url link_type');

export const releaseLinkView: View<ReleaseLink> = [...linkRow, 'direct_asset_url'];
