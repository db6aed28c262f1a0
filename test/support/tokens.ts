import { getEncoding } from 'js-tiktoken';

const encoding = getEncoding('cl100k_base');

export const tokens = (text: string) => encoding.encode(text).length;
