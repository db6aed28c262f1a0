// Before 16.7, GitLab found commands with one regular expression, which knows little of Markdown: it runs those in a
// `~~~` block, and a stray backtick or tag can take it out of step with the fences. This follows it in linear time.
import { commandOn } from './commands.js';

/** What it skips. A match in the group `miss` is a failure, up to whose end no other attempt can succeed. */
type Span = readonly [opener: RegExp, closer: RegExp];

const FENCE: Span = [/(?<![^\n])```[^]/y, /\n```(?![^\n])/g];
const QUOTE: Span = [/>>>[^]/y, /\n>>>(?![^\n])/g];
const HTML: Span = [/<(?:[^>]+>\n[^]|(?<miss>[^>]*))/y, /\n<\/(?:[^>]+>(?![^\n])|(?<miss>[^>]*))/g];

/** Inline code has had two forms. */
const INLINE_FORMS: readonly Span[] = [
  [/`[^]/y, /`/g],
  [/`\n*[^]/y, /`/g],
];

/** The command lines that it would find, some perhaps twice. */
export function* linesFoundByRegex(text: string): Generator<string> {
  for (const inline of /`\n+`/.test(text) ? INLINE_FORMS : INLINE_FORMS.slice(0, 1)) {
    const endOf = spanReader(text);
    const starts = /`|(?<![^\n])(?:<|>>>|\/)/g;
    while (starts.test(text)) {
      const mark = text[starts.lastIndex - 1];
      const at = starts.lastIndex - (mark === '>' ? 3 : 1);
      if (mark === '/') {
        const end = text.indexOf('\n', at);
        const line = text.slice(at, end < 0 ? undefined : end);
        if (commandOn(line)) yield line.trimEnd();
      } else {
        const end = mark === '`' ? (endOf(FENCE, at) ?? endOf(inline, at)) : endOf(mark === '<' ? HTML : QUOTE, at);
        if (end) starts.lastIndex = end;
      }
    }
  }
}

/** Gives the end of the span that opens at a position. It remembers failures, so that no text is searched twice. */
function spanReader(text: string): (span: Span, at: number) => number | undefined {
  const failsBefore = new Map<Span, number>();
  return (span, at) => {
    if (at < (failsBefore.get(span) ?? 0)) return undefined;
    const [opener, closer] = span;
    opener.lastIndex = at;
    const opening = opener.exec(text);
    if (!opening) return undefined;
    if (opening.groups?.miss !== undefined) return void failsBefore.set(span, opener.lastIndex);
    closer.lastIndex = opener.lastIndex;
    for (let closing = closer.exec(text); closing; closing = closer.exec(text)) {
      if (closing.groups?.miss === undefined) return closer.lastIndex;
    }
    return void failsBefore.set(span, Infinity);
  };
}
