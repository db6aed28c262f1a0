export const REDACTED = '[REDACTED]';

// Each pattern starts at a fixed word and bounds what it skips, so that its time is linear in the line.
// The first group is the part that stays.

/** Credentials that say what they are: GitLab, GitHub, npm, PyPI, Docker Hub, Slack, Stripe, Vault, AWS, Google, JWT. Also their start before a cut. */
const TOKEN =
  /()\b(?:(?:gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|soat|ffct|wt)-|GR1348941|github_pat_|dckr_pat_|pypi-Ag|xox[abprs]-|sk-(?:proj|ant)-|[sr]k_live_|hvs\.|AIza|eyJ)(?:[\w.-]{15,}[\w-]|[\w.-]{1,15}(?=…))|(?:gh[pousr]|npm)_[A-Za-z\d]{30,}|A[KS]IA[A-Z\d]{16}\b)/g;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,200}:)(?!\[MASKED\]|\$)[^\s/]{1,500}(?=@)/g;
const HEADER =
  /((?:authorization["']?: ?["']?(?:bearer|basic|token)|(?:private|job|deploy)-token:|x-api-key:) ?)(?![$[ ])[^\s"']{4,}/gi;
const NAME = String.raw`(?:token|secret|passw(?:or)?d|passphrase|_pass|_auth|credentials?|signature|(?:api|access|secret|private|signing)[_-]?key(?:_base)?)`;
/** `DB_PASSWORD=x`, `?private_token=x` and `"secret": "x"`; but not a variable's name, a comparison or a mask. */
const ASSIGNED = new RegExp(
  String.raw`(${NAME}(?:=|["']: ?(?=["'])|: (?=["']?[^\s\d]{0,40}\d)(?=\S{8})))(?!["']?[$[=*])(?:"[^"]{4,500}"|'[^']{4,500}'|[^\s&]{4,})`,
  'gi',
);
const OPTION = /(--(?:password|token|api-key) |\blogin (?:\S{1,200} ){0,5}-p )(?!["']?[$[-])\S{4,}/g;
const KEY_ON_ONE_LINE = /(PRIVATE KEY(?: BLOCK)?-----)(?:\\n| )?[A-Za-z\d+/=\\ ]{16,}/g;
const PATTERNS = [TOKEN, URL_PASSWORD, HEADER, ASSIGNED, OPTION, KEY_ON_ONE_LINE];

/** Most lines have none of these, and cost one scan. */
const SUSPECT =
  /gl[a-z]{2,5}-|GR13|_pat_|pypi-|xox|sk-|k_live|hvs\.|AIza|eyJ|gh[pousr]_|npm_|A[KS]IA|:\/\/|auth|token|secret|pass[wp]|_pass|credential|signature|key|login /i;
const KEY_START = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY/;
const KEY_BODY = /^\s*(?:[A-Za-z\d+/=]*|(?:Proc-Type|DEK-Info|Version|Comment): .*)$/;

function withPatternsMasked(whole: string): string {
  return PATTERNS.reduce((text, pattern) => text.replace(pattern, `$1${REDACTED}`), whole);
}

/** Hides what is plainly a secret in the lines of one log. GitLab masks only the variables that it was told to. */
export class SecretMask {
  private inPrivateKey = false;

  apply(line: string): string {
    if (this.inPrivateKey && KEY_BODY.test(line)) return line && REDACTED;
    this.inPrivateKey = false;
    if (!SUSPECT.test(line)) return line;
    this.inPrivateKey = KEY_START.test(line) && !line.includes('-----END');
    return withPatternsMasked(line);
  }
}

/** A text of any number of lines, masked as a log is. */
export function masked(text: string): string {
  if (!SUSPECT.test(text)) return text;
  // Only a private key needs its lines read in turn, which takes much longer.
  if (!KEY_START.test(text)) return withPatternsMasked(text);
  const mask = new SecretMask();
  return text.replace(/[^\r\n]+/g, (line) => mask.apply(line));
}
