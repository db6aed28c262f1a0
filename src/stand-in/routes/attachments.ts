/** The picture in platform/shop#1, and the latest small uploads. Of any other, the stand-in keeps only the size and the hash. */
import { projectOf, rowsOf } from '../lookup.js';
import { refuse, route } from '../route.js';

export const MAX_KEPT_BYTES = 256 * 1024;

export interface KeptUpload {
  url: string;
  bytes: Buffer;
}

const EMPTY_CART = {
  link: '5f2b8c1d9e7a4036b1c2d3e4f5a6b7c8/cart.png',
  png: 'iVBORw0KGgoAAAANSUhEUgAAAGAAAABIAQAAAAAhHM3OAAAATUlEQVR42mP4jwQYBhvnAANRnP8/KOYwQIA9AQ5Ew79RDlYOcYFIhRTC/v///w/1EM4/5v///z+wh3D+MP7///+APPkcFNNQ7BnYvAAA9OoH21MEBFcAAAAASUVORK5CYII=',
};

export const attachments = [
  route('GET /projects/:id/uploads/:secret/:filename', '', (call) => {
    const url = `/uploads/${call.at.secret}/${call.at.filename}`;
    const kept = rowsOf<KeptUpload>(call.state, projectOf(call), 'kept uploads').find((each) => each.url === url);
    if (kept) return { bytes: kept.bytes };
    const isCart = projectOf(call).path === 'shop' && `${call.at.secret}/${call.at.filename}` === EMPTY_CART.link;
    if (!isCart)
      refuse(
        404,
        '404 Not Found. The demo serves only the attachment of platform/shop#1, and the latest small uploads.',
      );
    return { bytes: Buffer.from(EMPTY_CART.png, 'base64') };
  }),
];
