// Rewrites a task, before it is read word by word, so that only what bears on the choice of action is left.

import { NEEDED_TEXTS } from './prebuilt.js';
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
    /(?<=\w.*) (?:titled|(?<!people |everyone |they )saying|that says|asking|with (?:the )?(?:title|message|text|body|description)) .*?(?= (?:on|to) (?:\w+ ){0,3}[#!]?\d+$|$)/i,
    ' ',
  ],
  [/(?<=\b(?:variable|secret) )[A-Z]{3,}\b/g, NAME],
  [/(?<=\b(?:project|repo|group) )[a-z]+(?= from the group\b)/g, NAME],
  [/ (?:called|named|labell?ed) (?!as )\S+/gi, NAME],
  [/^(?=\W*(?:show|read|get|view|cat|open|edit|update|change)\b)(.*)\.gitlab-ci\.yml(?! template)/i, '$1 xfile'],
  [/(?<=\b(?:tag|branch|label|environment|flag) )[a-z]+-\d[\w.-]*/g, NAME],
  [/\b(?:TODO|FIXME)(?= in\b|$)/g, ' code '],
  [/\b[A-Z_]{2,}=\S+/g, ` variable${NAME}`],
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

/** Turns of phrase whose own verb is not the one that counts. They get the text in lower case. */
const IDIOMS: readonly Rewrite[] = [
  [
    /^\W*(?:(?:i|i'd|i'm|we|the|user|would|is|it|can|you|please) )*(?:(?:wants?|needs?|like|trying|possible|how|tool|action) to|how (?:do|can) \w+|help me|go ahead and)\b/,
    '',
  ],
  [/(^|[,.;:] )\W*(?:please )?(?:can|could|would|will) (?:you|we|i|someone)\b/g, '$1'],
  [/(^|[,.;:] )\W*(?:i|we) (?:need|want|would like|['’]d like) (?=an? )/g, '$1create '],
  [/\blet['’]?s (?=\w)(?<!\w let.?s )/g, ''],
  [/^\W*can (?=\w)/, 'whether '],
  [/^\W*(?:gh|glab) /, ''],
  [/\bwho am i\b/, 'whoami'],
  // All of a group's projects are the group.
  [
    /\b(?:all|every|each|any) (?:of )?(?:the |our )?(?:project|repo|repositor)(?:s|y|ies)? (?:in|of|under)\b(?<!^\W*(?:list |show |get )?all .*)/,
    'the group',
  ],
  [/\b(?:across|in all|in every) (?:our |the )?(?:repo|repositor)(?:s|y|ies)?\b/, 'everywhere'],
  [
    /^\W*(?:which|what) (?:repos|repositories|projects|files)\b(?! can| may)(?=.*\b(?:imports?|uses?|calls?|references?|contains?)\b)|^\W*do we (?:still )?(?:use|call|import)\b/,
    'search code',
  ],
  [/^\W*(?:request|ask for) (project|group|repo) (?:access|membership)/, 'create access request $1'],
  [/^\W*(?=merge (?:when|once|automatically)\b)/, 'merge mr '],
  [/^\W*(?:tell me (?:more )?about|catch me up on)\b/, 'show'],
  [/\bgive (.+) another (?:go|try|shot|run)\b|\btry (.+) (?:one more time|once more)/, 'retry $1$2'],
  [/\btake ((?:\S+ +){1,4}?)(?:offline|down)\b/, 'remove $1'],
  [/^\W*(?:cut|spin off)(?= an? (?:new )?branch)/, 'create'],
  [/^\W*what(?:['’]?s| is) assigned\b/, 'list issues assigned'],
  [/^(?=.*\b(?:token|secret|pat)\b)(.*), (?:\w+ ){1,2}an? (?:new|fresh) one\b/, '$1, rotate it'],
  [/^\W*(.*)(?:no longer|n['’]?t(?: \w+ly)?) (depends?|blocks?|related|linked)\b[^?]*$/, 'remove $2 of $1,'],
  [/^\W*i want (?=notifications|updates)/, 'subscribe '],
  [/^\W*start(?= an? (?:\w+ )?(?:project|repo|group|branch)\b(?! (?:export|import|pipeline)))/, 'create'],
  [/^\W*name(?= \w+ +xnumbered)/, 'rename'],
  [/^\W*move(?= the (?:\w+ )?(?:schedule|freeze|deadline|window)\b)/, 'change'],
  [
    /^\W*where (?:\w+ ){1,2}(?:define|use|call|set|read)(?= +variable)|^\W*where is(?= +variable.*\b(?:used|defined|read))/,
    'search code where',
  ],
  [/(?<=\bestimate\b.*)\b(?:at|to|of) +time spent/, 'time'],
  [/^\W*hook up\b/, 'connect'],
  [/^\W*issue(?= an? )/, 'create'],
  [/^\W*(?:we|i) (?:no longer|don['’]?t) need\b/, 'delete'],
  [/^\W*put (.+) up for review/, 'create mr from $1'],
  [/^\W*(.+) looks good(?: to me)?\W*$/, 'approve $1'],
  [/\bshould be (?=called|named)/, 'should rename '],
  [/\b(?:status|progress) update\b/, 'comment'],
  [/\bput in the new\b/, 'update the'],
  [/\b(?:changed|evolved) over time\b/, 'history'],
  [/\btable of contents\b/, 'list of pages index'],
  [/^\W*what did i do\b/, 'list my activity'],
  [/\bwhat (?:has|have) (.+) been (?:up to|doing|working on)/, 'list activity of $1'],
  [/\bwhat (?:are|is) (?:\w+ ){1,2}saying (?:on|about|in)\b/, 'list comments on'],
  [/^(?=.*\bmr\b.*\bmr\b)(.*)\b(?:not|only) (?:be )?merged? (?:before|after|until)\b/, 'add dependency $1 on'],
  [
    /^\W*(issue +xnumbered) +(?:is blocked by|blocks|depends on|relates to|is related to)(?= +issue)/,
    'link $1 blocked',
  ],
  [/^\W*is there an?\b(?! \w+ +xnamed)/, 'any'],
  [
    /\b(?:who|when was|when did|when were)\b(?=.*\b(?:closed|reopened|changed|removed|added|moved|took|put)\b)/,
    '$& history',
  ],
  [/(?<=^\W*)drop(?= an? (?:note|comment|line))/, 'add'],
  [/^\W*(?:stop|keep|block)(?= .* from \w+ing\b)/, 'prevent'],
  [/\b(?:do not|don['’]?t) (?:let|allow)\b/, 'prevent'],
  [/\bby (?=(?:delet|remov)ing\b)(\w+)ing/, ', $1e'],
  [/^\W*write up (?=an? )/, 'create '],
  [/^\W*no (?:more )?(?=\w+s\b)/, 'block '],
  [
    /^\W*(?:have|make) (?=(?!an? |new )[^,.;]* (?:an?|the|also|private|public|internal|confidential|mine)\b)(?!(?:i|we|you|they|any|all|the \w+s)\b)/,
    'update ',
  ],
  [
    /^\W*(?:run|start|trigger|build)(?=.* (?:every \w+|daily|weekly|hourly|each (?:night|day|morning|week))\b)/,
    'create schedule',
  ],
  [/\b(?:what|whats|what's) (?:got|was|has been|have we) merged\b/, 'list merged mrs'],
  [
    /\bwhat(?:['’]?s| is) (?:left |still open |planned )?(?:in|under|for)(?=.*\b(?:milestone|epic|sprint|iteration)\b)/,
    'list issues in',
  ],
  [/\bgo ahead and\b/g, ', '],
  [/\bget ((?:an?|the|this|that|my) [\w -]+?) (filed|created|opened|raised)\b/, 'create $1'],
  [/\b(\w+) needs? (?:\w+ )?access\b/, 'give $1 access'],
  [/\bis there an? (\w+)(?= +xnamed)/, 'search $1'],
  [/(?<=^\W*(?:create|open|file|raise|log|new)\b[^,.;:]*\b(?:issue|ticket|bug|epic|task)\b[^,.;:]*):.*/, ' '],
  [/\b(?:him|her)\b/g, SOMEONE],
  [/^\W*(?:ask|apply) for (?=access|membership)/, 'create access request '],
  [/^\W*branch (?:off|from)\b/, 'create branch from'],
  [/^\W*(?:set|enable|turn on|put)\b(?=.*\bauto.?merge\b)/, 'merge'],
  [/^\W*fix (?:a|the) typo in(?=.*\b(?:comment|title|description|page)\b)/, 'edit'],
  [/^\W*who(?:['’]s| is| are) (?:in|on(?!.call)|part of)\b|^\W*who belongs to\b/, 'list members of'],
  [/^\W*who(?:['’]s| is)(?= +someone\W*$)/, 'get user'],
  [/\bwho (?:can|may|is allowed to)(?= (?:push|merge|deploy)\b)/, 'get protection'],
  [/\bwhat (?:did|have|has) (?:\w+ ){1,2}(?:say|said) (?:on|about|in)\b/, 'list comments on'],
  [/^\W*open(?= the .*\b(?:page|file|xfile|image|attachment|log)\b)/, 'show'],
  [
    /^\W*(?:raise|bump|push|extend|move)\b(?=.*\b(?:limit|max|maximum|size|timeout|quota|date|deadline|weeks?|days?|expiry|until)\b)/,
    'change',
  ],
  [/^\W*report that\b.*/, 'create issue'],
  [/^\W*make sure\b/, 'keep'],
  [/^\W*say no to\b/, 'deny'],
  [/^\W*say yes to\b/, 'approve'],
  [/\bhow many times\b/, 'history'],
  [/\bso (?:that )?(?:we|i|it|they) can\b.*/, ' '],
  [
    /(?<=^\W*(?:add|put|close|label|assign|delete|remove|reopen|move)\b.*\b(?:issues|mrs|requests)) +(?:xnumbered\W*(?:and +)?){3,}/,
    ' bulk ',
  ],
  [/^\W*(?:do not|don['’]?t)(?= auto.?merge)/, 'cancel'],
  // What is not to be done.
  [
    /\b(?:(?:do not|don['’]?t|never) (?!know|want|need|have|see|get|understand|use|work|care)|instead of |rather than )[^,.;]*?(?=[,.;]| but | just |$)/g,
    ' ',
  ],
  [/(^|[,.;] )([^,.;]+?) (?:should|must|needs? to|has to|can) (?:be (delete|remove|revoke)d|go)\W*$/, '$1delete $2'],
  [/\b(?:only ([^,.;]+?)|nobody|no one) (?:should|must|may|can)(?: be (?:able|allowed) to)?\b/, 'restrict $1'],
  // A verb in two parts.
  [
    /\b(turn|switch|shut|bring|set|clean|roll|back) ((?:[\w-]+ +){1,5}?)(on|off|back|up)\b(?= *(?:$|[,.;]|(?:for|in|on|to)\b))/g,
    '$1 $3 $2',
  ],
  [/\b(?:take|pull|kick) ((?:[\w-]+ +){1,4}?)(?:off(?: of)?|out of|away from)\b/g, 'remove $1 from'],
  [/\btake (?:away|back|off)\b/g, 'remove'],
  [/\b(?:(?:tell|notify|ping) me|let me know) (?:when|once)\b/, 'wait until'],
  [/^\W*(?:(?:give|tell) me|(?:pull|bring) up)\b/, 'show'],
  [/^\W*(?:log|spent)(?= +time)/, 'add'],
  [/(?<=^\W*(?:list|show|get)) all\b/, ''],
  [/^\W*make(?= (?:the|this|that|it|me|my|our|\w+ an?) )/, 'update'],
  [/\bwithout \w+ing\b/g, ' '],
  // What an issue or a comment is about.
  [/^\W*find(?=.* about )/, 'search'],
  [
    /(?<=^\W*(?:create|open|file|raise|log) an? (?:new )?(?:issue|ticket|bug|epic)\b.*?) (?:for|to|that|because) .*/,
    ' ',
  ],
  [/(?<=\b(?:issue|ticket|bug|request|mr|pr|page)s?) about .*|(?<=^\W*(?:comment|reply) .*) that .*/, ' '],
  // "Open issues" and "new commits" are things to list, and a file is opened to be read.
  [/^\W*(?:open|new)(?= +(?:\w+ request|\w+)s\b| +x?file\b(?: +xnamed)? *$)/, 'show'],
];

export const PATTERNS: readonly RegExp[] = [...PLACES_FIRST, ...VALUES, ...IDIOMS].map(([pattern]) => pattern);

const needed = new Map(PATTERNS.map((pattern, at) => [pattern, NEEDED_TEXTS[at]]));

export const rewritten = (text: string): string =>
  rewrittenBy(IDIOMS, rewrittenBy([...PLACES_FIRST, ...VALUES], text).toLowerCase());

function rewrittenBy(rewrites: readonly Rewrite[], text: string): string {
  return rewrites.reduce(
    (rest, [pattern, plain]) => (matches(pattern, rest) ? rest.replace(pattern, plain) : rest),
    text,
  );
}

/**
 * Most patterns match nothing, and compiling them all would be a tenth of the first search. So one is tried only on a text
 * with what it needs, and with `search`, for which V8 makes no machine code.
 */
function matches(pattern: RegExp, text: string): boolean {
  const lower = text.toLowerCase();
  return (needed.get(pattern)?.some((part) => lower.includes(part)) ?? true) && text.search(pattern) >= 0;
}
