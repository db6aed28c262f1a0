// What one line of output says of a failure. These are habits that toolchains share, not a parser for each.

export type LineRole =
  /** A test or step that passed. */
  | 'pass'
  /** Names a test or step that failed; the details are usually near. */
  | 'fail'
  /** Says only that what ran just before has failed. */
  | 'exit'
  /** Says the same, but names what ran, which is worth showing after the cause. */
  | 'relay'
  /** Timings, rules and how to get help. */
  | 'boilerplate'
  | 'warning'
  | 'frame'
  /** Quoted source code. */
  | 'source'
  | 'text';

export interface Signal {
  readonly role: LineRole;
  /** How likely the line is to state a cause: 0 for not at all, about 10 for a compiler's error. */
  readonly score: number;
}

export const anyOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);

const PASS = anyOf(
  '',
  /^(?:[✓✔√]|ok\b|PASS(?:ED)?\b|XFAIL\b|Passed\b|--- (?:PASS|SKIP)|=== (?:RUN|PAUSE|CONT)|# Subtest|\[ +(?:OK|RUN|PASSED) +\])/,
  /(?:\.\.\. ?| )(?:ok|PASSED|SKIPPED|XFAIL|Passed)(?: +\[ *\d+%\]| +[\d.]+ sec)?$/,
  /^\[gw\d+\].{0,10} PASSED/,
);
const FAIL = anyOf(
  '',
  /^(?:[✕✖✗✘×❌]|● (?!Console)|not ok\b|(?:--- )?FAIL(?:ED|URE)?\b[: ]+\S|Failed \S+ \[|\[ +FAILED +\]|\d{1,3}\) \S|_{3,} .+ _{3,}$|---- .+ ----$)/,
  /^(?:# +Failed test|Failure(?:\/Error)?:|\* What went wrong)/,
  /\b(?:FAILED|FAIL)(?: +\[ *\d+%\]| - \d+\))?$|\*\*\*(?:Failed|Exception|Timeout)|<<< (?:FAILURE|ERROR)|\[FAIL(?:ED)?\]/,
);
const EXIT =
  /^g?make(?:\[\d+\])?: \*\*\* \[|^ninja: build stopped|^collect2:|[Cc]ommand failed with exit code|^exit status \d+$|^FAIL$|BUILD FAIL(?:ED|URE)/;
const RELAY =
  /did not complete successfully|non-zero (?:exit|code)|bad exit|exited with (?:code|status)|command failed\b|command errored/i;
const BOILERPLATE = anyOf(
  'i',
  /^g?make(?:\[\d+\])?: (?:\*\*\* Waiting|Target .* not remade|(?:Enter|Leav)ing)/,
  /^npm (?:ERR!|error)(?:$| (?:code|errno|path|command|workspace|location|Lifecycle|Exit status|Failed at|This is probably)\b)/,
  /^FAILURE: Build|^Node\.js v\d|^(?:\[INFO\] )?(?:(?:Total )?time:|Finished (?:at|in)|Snapshots: +0|Ran all test)/,
  /complete log of this run|for more information|re-?run (?:maven|with)|run with (?:--|`)|to see (?:the full|a list)|\[Help \d\]|get more help/,
  /^\[(?:ERROR|INFO)\][ -]*$|^[\s!-/:-@[-`{-~─-╿⎯]*$/,
);
const FRAME =
  /^(?:at \S.*[\d)]$|File ".*", line \d|from \S+:\d+:in |#? ?\S+:\d+:in [`'][^:]*'$|#?\d+:? +0x|\S+\.go:\d+(?: \+0x\w+)?$|\.\.\. \d+ more)/;
const SOURCE = /^(?:>? ?\d* +[|│]|\d+ [|│]|\|)/;
const WARNING = /(?:^|[\s[:(])warn(?:ing)?\b|Warning:|deprecat|^(?:\S+ )?(?:note|hint|help):/i;

/** `error:`, `[ERROR]`, `error TS2322`, `TypeError:`, `panic:`, and pytest's `E`. */
const ERROR_LABEL = anyOf(
  '',
  /(?:^|[\s[(:])(?:[Ee]rror|[Ff]atal|[Pp]anic)(?::|\]|!|\[\w+\]| [A-Z]+\d+| {2}| at | in )/,
  /(?<![\w/.=-])(?:ERROR|FATAL|CRITICAL|CONFLICT|ERR!|ERR_[A-Z])/,
  /[a-z](?:Error|Exception|Failure)(?:$|:| \[|\)$)/,
  /^(?:E {2,}|[Ee]: |error |npm error |Caused by|\*\* \()|panicked at|Unhandled exception/,
);
const CRASH =
  /segmentation fault|core dumped|out of memory|\bkilled\b|no space left|stack overflow|\baborted\b|Sanitizer:|DATA RACE|deadlock|\bSIG(?:SEGV|KILL|ABRT)/i;
const COMPLAINT = anyOf(
  'i',
  /\b(?:can(?:no|')t|could(?: no|n')t|unable to|failed to|does(?: no|n')t|did(?: no|n')t|no (?:such|rule|module|match|value|space)|nothing provides)/,
  /\b(?:bad (?:gateway|request)|service unavailable|internal server error|gateway time-?out)\b/,
  /\bnot (?:found|defined|allowed|permitted|met|set|supported|installed|a valid|in)\b/,
  /\b(?:undefined|undeclared|unresolved|unbound|unknown|unrecogni[sz]ed|unexpected|unsupported|unauthori[sz]ed|uninitialized|invalid|illegal|missing|denied|refused|rejected|forbidden|exceed(?:s|ed)|mismatch|conflicts?|timed out|violat\w+|vulnerabilit\w+|syntax error|too (?:many|large|long)|already exists|must be|is required)\b/,
);
const COMPARISON =
  /^[#+-]? *(?:expected|received|actual|got|want|left|right|but was)\b[^:]{0,20}:|\bexpect(?:ed\b|\().{0,300}\b(?:but|to|got|actual|to[A-Z]\w+)\b|\b(?:got|have)\b.{0,300}\bwant\b|\bwant\b.{0,300}\bgot\b|\bassert(?:ion)?\b/i;
const FAIL_WORD = /(?<![\w/.-])(?:fail(?:ed|ure|ures|ing)?|errors?)(?![\w/-]|\.\w)/i;
const ALL_CLEAR = /\b(?:0|no) (?:errors?|fail\w+|vulnerab\w+)|\b(?:errors?|fail\w+)[:=] ?0\b/gi;
const COUNT = /\b\d+ (?:errors?|fail\w+|problems?)|\b(?:errors?|fail\w+)[:=] ?\d/i;
/** `src/a.c:12:`, `a.cs(12,5)`, `line 12`. */
const LOCATION = /\w\.[a-zA-Z]{1,6}(?::\[?\d+|\(\d+,\d+\))|^\d+:\d+ |\bline \d+/;
/** An application's own logging, which passing tests are full of. */
const LOGGED = /^\W?(?:\d{4}[-/]\d\d[-/]\d\d|\d\d:\d\d:\d\d|time=|"(?:level|time))/;
const ROUTINE =
  /\b(?:INFO|DEBUG|TRACE)\b|level\W{1,3}(?:info|debug)|^(?:-- |checking |Download|Compiling |\+ )|\b[Rr]etrying\b/;

/** Most lines have none of these, and are not weighed. */
const WORTH_WEIGHING = anyOf('i', ERROR_LABEL, CRASH, COMPLAINT, COMPARISON, FAIL_WORD, LOCATION);

/** `text` is trimmed and short. */
export function signalOf(text: string): Signal {
  if (PASS.test(text)) return { role: 'pass', score: 0 };
  if (EXIT.test(text) && !CRASH.test(text)) return { role: 'exit', score: 0 };
  if (BOILERPLATE.test(text) && !ERROR_LABEL.test(text.slice(12))) return { role: 'boilerplate', score: 0 };
  if (FRAME.test(text)) return { role: 'frame', score: 0 };
  if (SOURCE.test(text)) return { role: 'source', score: 0 };
  if (FAIL.test(text)) return { role: 'fail', score: Math.max(7, weigh(text)) };
  if (RELAY.test(text) && !CRASH.test(text)) return { role: 'relay', score: Math.min(5, weigh(text)) };
  if (WARNING.test(text) && !ERROR_LABEL.test(text)) return { role: 'warning', score: 0 };
  return { role: 'text', score: WORTH_WEIGHING.test(text) ? weigh(text) : 0 };
}

/** What only a reader of the project's own files or tests reports. */
const FINDING = anyOf(
  'i',
  /\berror(?:\[\w+\]| [A-Z]+\d+:)|\b(?:undefined|undeclared|unbound|syntax ?error|parse error|vulnerabilit\w+|conflict)\b/,
  /\b[1-9]\d* (?:\w+ )?(?:failed|failing|failures?|problems?|previous errors?)\b|command not found/,
);

export const isComparison = (text: string): boolean => COMPARISON.test(text);

/** Whether a tool got far enough to find fault with the commit. */
export function blamesCode(text: string): boolean {
  return FINDING.test(text) || isComparison(text) || (ERROR_LABEL.test(text) && LOCATION.test(text));
}

function weigh(line: string): number {
  const text = line.replace(ALL_CLEAR, '');
  const [labelled, complains, located] = [ERROR_LABEL.test(text), COMPLAINT.test(text), LOCATION.test(text)];
  let score = Math.max(
    CRASH.test(text) ? 8 : 0,
    labelled ? 7 : 0,
    COMPARISON.test(text) ? 6 : 0,
    complains ? 5 : 0,
    FAIL_WORD.test(text) ? 3 : 0,
  );
  if (labelled && complains) score += 1.5;
  if (located) score += score > 0 ? 2 : 3;
  if (COUNT.test(text)) score = Math.min(score, 4);
  if (LOGGED.test(text)) score *= 0.65;
  return ROUTINE.test(text) && !labelled ? score * 0.3 : score;
}

/** A line without what differs from one run to the next: numbers, hashes and spacing. */
export function shapeOf(text: string): string {
  return text.replace(/\b[\da-f]{7,}\b|\d+/g, '0').replace(/\s+/g, ' ');
}

/** Much coarser than a shape: the first few words, with names and numbers blanked. Routine output has few kinds. */
export function kindOf(text: string): string {
  return text
    .split(/\s+/, 4)
    .map((word) => (/[\d_/.'"`‘]/.test(word) ? '*' : word))
    .join(' ');
}
