// Rewrites a task, before it is read word by word, so that only what bears on the choice of action is left.

import { NAMED, NUMBERED, OBJECTS, PARTS, PATH, SOMEONE } from './vocabulary.js';

type Rewrite = readonly [RegExp, string];

const NAMED_PLACE = String.raw`(project|repo|repository|group) (?:[\w.-]+/[\w./-]+|\d+)`;
const KINDS = `${OBJECTS} ${PARTS} merge pull`.split(/\s+/).join('|');
const NAME = ` ${NAMED} `;
const NUMBER = ` ${NUMBERED} `;

/** A place that comes before the object goes last, where it cannot be taken for the object. */
const PLACES_FIRST: readonly Rewrite[] = [
  [new RegExp(String.raw`^\W*(?:in|for|from) (?:the |my )?${NAMED_PLACE},? (.+)`, 'i'), '$2 in the $1'],
  [new RegExp(String.raw`\b${NAMED_PLACE}(?:['’]s)? ((?:${KINDS})(?:e?s)?\b.*)`, 'i'), '$2 in the $1'],
];

/** Names and values say what kind of thing is meant, and their own letters would only mislead. */
const VALUES: readonly Rewrite[] = [
  [/\S*\/-\/(?:blob|raw)\/\S*/g, ` file${NAME}`],
  [/\S*\/-\/(\w+?)s?\/\S+/g, ` $1${NUMBER}`],
  [/\S*\/-\/(\w+)\S*/g, ' $1 '],
  [/\bgit@\S+|\S+\.git\b/g, ' remote url '],
  [/(?:\w+:\/\/)?\b(github|bitbucket)\.(?:com|org)\S*/g, ` $1${NAME}`],
  [/\w+:\/\/gitlab\S+/g, ` project${NAME}`],
  [/\w+:\/\/\S+/g, ` url${NAME}`],
  [/^\s*([a-z_]+)\.(?!json|yaml|toml|html|java|lock)([a-z_]{4,}|get|run|add)\s*$/, '$1 $2'],
  [/(?<=\w.*)(?:"[^"]*"|“[^”]*”|`[^`]*`|(?<!\w)'[^']*'(?!\w))/g, NAME],
  [
    /(?<=\w.*) (?:titled|saying|that says|asking|with (?:the )?(?:title|message|text|body|description)) .*?(?= (?:on|to) (?:\w+ ){0,3}[#!]?\d+$|$)/i,
    ' ',
  ],
  [/(?<=\b(?:variable|secret) )[A-Z]{3,}\b/g, NAME],
  [/(?<=\b(?:project|repo|group) )[a-z]+(?= from the group\b)/g, NAME],
  [/ (?:called|named|labell?ed) (?!as )\S+/gi, NAME],
  [/^(?=\W*(?:show|read|get|view|cat|open|edit|update|change)\b)(.*)\.gitlab-ci\.yml(?! template)/i, '$1 xfile'],
  [/\.?gitlab-ci\.ya?ml/gi, ' ci yaml '],
  [/\bci\/cd\b/gi, ' ci '],
  [/\bgitlab\.com\b/gi, ' '],
  [/\S+@\S+\.\w+/g, ` email${NAME}`],
  [/(?<!\S)@[\w.-]+(?!\S*\/)/g, ` ${SOMEONE} `],
  [/(?<!\S)(?::[a-z_]+:|\+1\b)|[\u2600-\u27bf]|[\ud83c-\ud83e][\udc00-\udfff]/g, ' emoji '],
  [/(?:\b(?:mr|pr|merge request) )?!\d+/gi, ` mr${NUMBER}`],
  [/(?:\bepic )?&\d+/gi, ` epic${NUMBER}`],
  [/(?<!\S)~[\w:-]+/g, ` label${NAME}`],
  [
    /(?<!(?:pr|mr|request|pipeline|job|build|run|milestone|deployment|comment|note|user|project|group|number|issue|epic|task|item|runner|snippet) ?)#\d+/gi,
    ` issue${NUMBER}`,
  ],
  [/\b[\w.-]+\.(?:com|org|net|io|dev|app|co)\b(?![./])/g, ` domain${NAME}`],
  [/(?<!\S)\/uploads\/\S+/g, ` attachment upload${NAME}`],
  [/\b[\w./-]+\.tar\.gz\b/g, ` archive${NAME}`],
  [/\b[\w./-]+\.[a-z][a-z\d]{0,3}\b(?![./])/g, ` xfile${NAME}`],
  [/(?<!\S)\.(?!gitignore template)[a-z][\w.-]+(?! template)\b/gi, ` xfile${NAME}`],
  [/\b\d+(?:\.\d+)? ?(?:h|m|hrs?|hours?|mins?|minutes?)\b(?! ago)(?:\d+m\b)?/gi, ' time spent '],
  [/\b(?:feature|feat|fix|bugfix|hotfix|release|chore)\/[\w./*-]+/g, ` xbranch${NAME}`],
  [/[\w.-]+\/[\w./*-]+/g, ` ${PATH} `],
  [/\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,40}\b/g, ` commit${NUMBER}`],
  [/\bv\d+(?:\.\d+)+\S*\b/g, ` xversion${NAME}`],
  [/(?<![\w-])(?!2fa)\d[\w.:-]*\b/gi, NUMBER],
  [/\b(?!CI_JOB)[A-Z]+(?:_[A-Z\d]+)+\b/g, ` variable${NAME}`],
  [/(?<= )[a-z]+[A-Z][a-z]\w*/g, ' code '],
  [/([a-z])((?!Lab|Hub|Ops|QL|DX)[A-Z][a-z])/g, '$1 $2'],
  [/\b(?:the|a|my|to|in|of) (?:Docker|Make)file\b(?! template)/gi, ' file '],
];

/** Turns of phrase whose own verb is not the one that counts. */
const IDIOMS: readonly Rewrite[] = [
  [
    /^\W*(?:(?:i|i'd|i'm|we|the|user|would|is|it|can|you|please) )*(?:(?:wants?|needs?|like|trying|possible|how|tool|action) to|how (?:do|can) \w+|help me|go ahead and)\b/i,
    '',
  ],
  [/(^|[,.;:] )\W*(?:please )?(?:can|could|would|will) (?:you|we|i|someone)\b/gi, '$1'],
  [/(^|[,.;:] )\W*(?:i|we) (?:need|want|would like|['’]d like) (?=an? )/gi, '$1create '],
  [/\blet['’]?s (?=\w)(?<!\w let.?s )/gi, ''],
  [/^\W*(?:gh|glab) /i, ''],
  [/\bwho am i\b/i, 'whoami'],
  [
    /\b(?:who|when was|when did|when were)\b(?=.*\b(?:closed|reopened|changed|removed|added|moved|took|put)\b)/i,
    '$& history',
  ],
  [/(?<=^\W*)drop(?= an? (?:note|comment|line))/i, 'add'],
  [/^\W*(?:stop|keep|block)(?= .* from \w+ing\b)/i, 'prevent'],
  [/\b(?:do not|don['’]?t) (?:let|allow)\b/i, 'prevent'],
  [/\bby (?=(?:delet|remov)ing\b)(\w+)ing/i, ', $1e'],
  [/^\W*write up (?=an? )/i, 'create '],
  [/^\W*no (?:more )?(?=\w+s\b)/i, 'block '],
  [
    /^\W*(?:have|make) (?=(?!an? |new )[^,.;]* (?:an?|the|also|private|public|internal|confidential|mine)\b)(?!(?:i|we|you|they|any|all|the \w+s)\b)/i,
    'update ',
  ],
  [
    /^\W*(?:run|start|trigger)(?=.* (?:every \w+|daily|weekly|hourly|each (?:night|day|morning|week))\b)/i,
    'create schedule',
  ],
  [/\b(?:what|whats|what's) (?:got|was|has been|have we) merged\b/i, 'list merged mrs'],
  [
    /\bwhat(?:['’]?s| is) (?:left |still open |planned )?(?:in|under)(?=.*\b(?:milestone|epic|sprint|iteration)\b)/i,
    'list issues in',
  ],
  [/\bgo ahead and\b/gi, ', '],
  [/\bget ((?:an?|the|this|that|my) [\w -]+?) (filed|created|opened|raised)\b/i, 'create $1'],
  [/\b(\w+) needs? (?:\w+ )?access\b/i, 'give $1 access'],
  [/\bis there an? (\w+)(?= +xnamed)/i, 'search $1'],
  [/(?<=^\W*(?:create|open|file|raise|log|new)\b[^,.;:]*\b(?:issue|ticket|bug|epic|task)\b[^,.;:]*):.*/i, ' '],
  [/\b(?:him|her)\b/gi, SOMEONE],
  [/^\W*(?:ask|apply) for (?=access|membership)/i, 'create access request '],
  [/^\W*branch (?:off|from)\b/i, 'create branch from'],
  [/^\W*(?:set|enable|turn on|put)\b(?=.*\bauto.?merge\b)/i, 'merge'],
  [/^\W*fix (?:a|the) typo in(?=.*\b(?:comment|title|description|page)\b)/i, 'edit'],
  [/^\W*who(?:['’]s| is| are) (?:in|on(?!.call)|part of)\b|^\W*who belongs to\b/i, 'list members of'],
  [/^\W*who(?:['’]s| is)(?= +someone\W*$)/i, 'get user'],
  [/\bwho (?:can|may|is allowed to)(?= (?:push|merge|deploy)\b)/i, 'get protection'],
  [/\bwhat (?:did|have|has) (?:\w+ ){1,2}(?:say|said) (?:on|about|in)\b/i, 'list comments on'],
  [/^\W*open(?= the .*\b(?:page|file|xfile|image|attachment|log)\b)/i, 'show'],
  [
    /^\W*(?:raise|bump|push|extend|move)\b(?=.*\b(?:limit|max|maximum|size|timeout|quota|date|deadline|weeks?|days?|expiry|until)\b)/i,
    'change',
  ],
  [/^\W*report that\b.*/i, 'create issue'],
  [/^\W*make sure\b/i, 'keep'],
  [/^\W*say no to\b/i, 'deny'],
  [/^\W*say yes to\b/i, 'approve'],
  [/\bhow many times\b/i, 'history'],
  [/\bso (?:that )?(?:we|i|it|they) can\b.*/i, ' '],
  [
    /(?<=^\W*(?:add|put|close|label|assign|delete|remove|reopen|move)\b.*\b(?:issues|mrs|requests)) +(?:xnumbered\W*(?:and +)?){3,}/i,
    ' bulk ',
  ],
  // What is not to be done.
  [
    /\b(?:(?:do not|don['’]?t|never) (?!know|want|need|have|see|get|understand|use|work|care)|instead of |rather than )[^,.;]*?(?=[,.;]| but | just |$)/gi,
    ' ',
  ],
  [/(^|[,.;] )([^,.;]+?) (?:should|must|needs? to|has to|can) (?:be (delete|remove|revoke)d|go)\W*$/i, '$1delete $2'],
  [/\b(?:only ([^,.;]+?)|nobody|no one) (?:should|must|may|can)(?: be (?:able|allowed) to)?\b/i, 'restrict $1'],
  // A verb in two parts.
  [
    /\b(turn|switch|shut|bring|set|clean|roll|back) ((?:[\w-]+ +){1,5}?)(on|off|back|up)\b(?= *(?:$|[,.;]|(?:for|in|on|to)\b))/gi,
    '$1 $3 $2',
  ],
  [/\b(?:take|pull|kick) ((?:[\w-]+ +){1,4}?)(?:off(?: of)?|out of|away from)\b/gi, 'remove $1 from'],
  [/\btake (?:away|back|off)\b/gi, 'remove'],
  [/\b(?:(?:tell|notify|ping) me|let me know) (?:when|once)\b/i, 'wait until'],
  [/^\W*(?:(?:give|tell) me|(?:pull|bring) up)\b/i, 'show'],
  [/^\W*(?:log|spent)(?= +time)/i, 'add'],
  [/(?<=^\W*(?:list|show|get)) all\b/i, ''],
  [/^\W*make(?= (?:the|this|that|it|me|my|our|\w+ an?) )/i, 'update'],
  [/\bwithout \w+ing\b/gi, ' '],
  // What an issue or a comment is about.
  [/^\W*find(?=.* about )/i, 'search'],
  [
    /(?<=^\W*(?:create|open|file|raise|log) an? (?:new )?(?:issue|ticket|bug|epic)\b.*?) (?:for|to|that|because) .*/i,
    ' ',
  ],
  [/(?<=\b(?:issue|ticket|bug|request|mr|pr|page)s?) about .*|(?<=^\W*(?:comment|reply) .*) that .*/i, ' '],
  // "Open issues" and "new commits" are things to list, and a file is opened to be read.
  [/^\W*(?:open|new)(?= +(?:\w+ request|\w+)s\b| +x?file\b(?: +xnamed)? *$)/i, 'show'],
];

const REWRITES = [...PLACES_FIRST, ...VALUES, ...IDIOMS];

/** Most patterns match nothing, and V8 can tell that without compiling them to machine code, as `replace` would. */
export function rewritten(text: string): string {
  return REWRITES.reduce(
    (rest, [pattern, plain]) => (rest.search(pattern) < 0 ? rest : rest.replace(pattern, plain)),
    text,
  );
}
