// The main entry would load every encoding.
import { Tiktoken } from 'js-tiktoken/lite';
import cl100k from 'js-tiktoken/ranks/cl100k_base';

const encoding = new Tiktoken(cl100k);

export const tokens = (text: string) => encoding.encode(text).length;
