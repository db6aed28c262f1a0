// Loaded on demand through this file: in the bundle, import() of a CommonJS package gives none of its named exports.
export { HttpProxyAgent } from 'http-proxy-agent';
export { HttpsProxyAgent } from 'https-proxy-agent';
