// Rewrites a task, before it is read word by word, so that only what bears on the choice of action is left.

import { OBJECTS, PARTS } from './vocabulary.js';

type Rewrite = readonly [RegExp, string];

const NAMED_PLACE = String.raw`(project|repo|repository|group) (?:[\w.-]+/[\w./-]+|\d+)`;
const KINDS = `${OBJECTS} ${PARTS} merge pull`.replaceAll(' ', '|');

/** A place that comes before the object goes last, where it cannot be taken for the object. */
const PLACES_FIRST: readonly Rewrite[] = [
  [new RegExp(String.raw`^\W*(?:in|for|from) (?:the |my )?${NAMED_PLACE},? (.+)`, 'i'), '$2 in the $1'],
  [new RegExp(String.raw`\b${NAMED_PLACE}(?:['’]s)? ((?:${KINDS})(?:e?s)?\b.*)`, 'i'), '$2 in the $1'],
];

/** Names and values say what kind of thing is meant, and their own letters would only mislead. */
const VALUES: readonly Rewrite[] = [
  [/\S*\/-\/(?:blob|raw)\/\S*/g, ' file '],
  [/\S*\/-\/(\w+?)s?\/\S+/g, ' $1 '],
  [/\S*\/-\/(\w+)\S*/g, ' $1 '],
  [/\bgit@\S+|\S+\.git\b/g, ' remote url '],
  [/\w+:\/\/\S+/g, ' project '],
  [/^\s*([a-z_]+)\.(?!json|yaml|toml|html|java|lock)([a-z_]{4,}|get|run|add)\s*$/, '$1 $2'],
  [
    /(?<=\w.*) (?:titled|saying|that says|with (?:the )?(?:title|message|text|body)) .*?(?= (?:on|to) (?:\w+ ){0,3}[#!]?\d+$|$)/i,
    ' ',
  ],
  [/ (?:called|named|labell?ed) (?!as )\S+/gi, ' '],
  [/(?<=\w.*)(?:"[^"]*"|“[^”]*”)/g, ' '],
  [/^(?=\W*(?:show|read|get|view|cat|open|edit|update|change)\b)(.*)\.gitlab-ci\.yml(?! template)/i, '$1 filename'],
  [/\.?gitlab-ci\.ya?ml/gi, ' ci yaml '],
  [/\bci\/cd\b/gi, ' ci '],
  [/(?<!\S)@[\w.-]+/g, ' '],
  [/!\d+/g, ' mr '],
  [
    /(?<!(?:pr|mr|request|pipeline|job|build|run|milestone|deployment|comment|note|user|project|group|number) ?)#\d+/gi,
    ' issue ',
  ],
  [/\b[\w./-]+\.(?:[a-z]{1,4})\b(?![./])/g, ' filename '],
  [/\b\d+(?:\.\d+)? ?(?:h|m|hrs?|hours?|mins?|minutes?)\b(?! ago)/gi, ' time spent '],
  [/[\w.-]+\/[\w./*-]+/g, ' '],
  [/\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b/g, ' commit '],
  [/\bv?\d+(?:\.\d+)+\S*/g, ' '],
  [/\b(?!CI_JOB)[A-Z]+(?:_[A-Z\d]+)+\b/g, ' variable '],
  [/(?<= )[a-z]+[A-Z][a-z]\w*/g, ' code '],
  [/([a-z])((?!Lab|Hub)[A-Z][a-z])/g, '$1 $2'],
  [/\b(?:the|a|my|to|in|of) (?:Docker|Make)file\b(?! template)/gi, ' file '],
];

/** Turns of phrase whose own verb is not the one that counts. */
const IDIOMS: readonly Rewrite[] = [
  [
    /^\W*(?:(?:i|i'd|i'm|we|the|user|would|is|it|can|you|please) )*(?:(?:wants?|needs?|like|trying|possible|how|tool|action) to|how (?:do|can) \w+|help me|go ahead and)\b/i,
    '',
  ],
  [/^\W*(?:gh|glab) /i, ''],
  [/\b(?:(?:tell|notify|ping) me|let me know) (?:when|once)\b/i, 'wait until'],
  [/^\W*(?:(?:give|tell) me|(?:pull|bring) up)\b/i, 'show'],
  [/^\W*(?:log|spent)(?= +time)/i, 'add'],
  [/(?<=^\W*(?:list|show|get)) all\b/i, ''],
  [/^\W*make(?= (?:the|this|that|it|me|my|our|\w+ an?) )/i, 'update'],
  [/\bwithout \w+ing\b/gi, ' '],
  // What an issue or a comment is about.
  [/^\W*find(?=.* about )/i, 'search'],
  [/(?<=\b(?:issue|ticket|bug|request|mr|pr|page)s?) about .*|(?<=^\W*(?:comment|reply) .*) that .*/i, ' '],
  // "Open issues" and "new commits" are things to list, and a file is opened to be read.
  [/^\W*(?:open|new)(?= +(?:\w+ request|\w+)s\b| +file(?:name)? *$)/i, 'show'],
];

export function rewritten(text: string): string {
  return [...PLACES_FIRST, ...VALUES, ...IDIOMS].reduce((rest, [pattern, plain]) => rest.replace(pattern, plain), text);
}
