// Lines such as `// ... rest of file unchanged ...`, which a writer leaves in place of text that it did not repeat.

const MAX_LENGTH = 200;
const MAX_WORDS = 14;

const COMMENT = /(?:^|[\s{])(?:\/\/|\/\*|[{<%]*#|<!--|--(?![a-z])|;|%|\(\*)(.*)|^(?:['"!*] |REM |::)(.*)/i;
/** In prose: a line in brackets or emphasis, or one that opens with dots. Code such as `...rest,` has other signs. */
const ASIDE = /^[-*>\s]*((?:[[(<*_]|\.{3}\W|…)[\w\s[\]()<>*.…,:'’-]*|\.{3}(?:\w+ \w[\w .]*)?)$/;

const DOTS = /\.{3}|…/;
const THE_REST =
  /\b(?:rest|remainder|remaining|everything (?:else|below|above)|(?:existing|previous|original) (?:code|contents?|text|lines))\b/i;
const OTHERS = /\b(?:existing|previous|original|other|more)\b/i;
const LEFT_OUT =
  /\b(?:un(?:changed|modified|touched)|(?:the|stays?|remains?) same|same as|as[ -](?:is|before)|no changes?|omitted|truncated|elided|snip(?:ped)?|brevity)\b/i;

/** `certain` says so in words. `possible` is also an ordinary comment, so it counts only where text has gone. */
export function placeholderIn(line: string): 'certain' | 'possible' | undefined {
  if (line.length > MAX_LENGTH) return undefined;
  const [dots, rest, leftOut] = [DOTS.test(line), THE_REST.test(line), LEFT_OUT.test(line)];
  if (!dots && !rest && !leftOut) return undefined;

  const trimmed = line.trim();
  const comment = COMMENT.exec(trimmed);
  const remark = comment?.[1] ?? comment?.[2] ?? ASIDE.exec(trimmed)?.[1];
  if (remark === undefined) return undefined;
  const words = remark.match(/\p{L}+/gu)?.length ?? 0;
  const cues = [DOTS, THE_REST, LEFT_OUT].filter((cue) => cue.test(remark)).length;
  if (cues === 0 || words > MAX_WORDS) return undefined;
  if (cues > 1) return 'certain';
  // Dots alone count where they lead, and not in `// Loading...`.
  const isTerse = DOTS.test(remark) ? /^\P{L}*(?:\.{3}|…)/u.test(remark) : words <= 6;
  return isTerse || OTHERS.test(remark) ? 'possible' : undefined;
}
