/** The view as one HTML document. `npm run build:view` writes document.js, from view/. */
export const DOCUMENT: string;
