/** The picture in platform/shop#1. Of an upload, the stand-in keeps only the size and the hash. */
import { projectOf } from '../lookup.js';
import { refuse, route } from '../route.js';

const EMPTY_CART = {
  link: '5f2b8c1d9e7a4036b1c2d3e4f5a6b7c8/cart.png',
  png: 'iVBORw0KGgoAAAANSUhEUgAAAGAAAABIAQAAAAAhHM3OAAAATUlEQVR42mP4jwQYBhvnAANRnP8/KOYwQIA9AQ5Ew79RDlYOcYFIhRTC/v///w/1EM4/5v///z+wh3D+MP7///+APPkcFNNQ7BnYvAAA9OoH21MEBFcAAAAASUVORK5CYII=',
};

export const attachments = [
  route('GET /projects/:id/uploads/:secret/:filename', '', (call) => {
    const isCart = projectOf(call).path === 'shop' && `${call.at.secret}/${call.at.filename}` === EMPTY_CART.link;
    if (!isCart) refuse(404, '404 Not Found. The demo serves only the attachment of platform/shop#1.');
    return { bytes: Buffer.from(EMPTY_CART.png, 'base64') };
  }),
];
