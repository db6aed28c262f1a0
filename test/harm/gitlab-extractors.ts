// How GitLab finds the lines that it runs, after lib/gitlab/quick_actions/extractor.rb and Banzai's QuickActionFilter.
import { markdownToHTML } from 'comrak';

/** GitLab's options for comrak, as its quick-action pipeline sets them: raw HTML is left out. */
const OPTIONS = {
  extension: {
    alerts: true,
    autolink: true,
    cjkFriendlyEmphasis: true,
    descriptionLists: true,
    footnotes: true,
    mathCode: true,
    mathDollars: true,
    multilineBlockQuotes: true,
    strikethrough: true,
    table: true,
    tasklist: true,
    wikilinksTitleBeforePipe: true,
  },
  parse: { relaxedAutolinks: true, relaxedTasklistMatching: true, tasklistInTable: true },
  render: { escapedCharSpans: true, fullInfoString: true, sourcepos: true, unsafe: false },
};

const htmlOf = (text: string) => markdownToHTML(text.replaceAll('\r', ''), OPTIONS);

/** The info string and content of each code block. */
export function codeBlocksIn(text: string) {
  const unescaped = (html) =>
    html.replace(/&(lt|gt|quot|amp);/g, (_, name) => ({ lt: '<', gt: '>', quot: '"', amp: '&' })[name]);
  const blocks = htmlOf(text).matchAll(/<pre[^>]*><code(?: class="language-([^"]*)")?[^>]*>([^<]*)<\/code>/g);
  return [...blocks].map(([, info = '', code]) => ({ info, code: unescaped(code) }));
}

// In Ruby, only a line feed ends a line.
const [START, END] = ['(?<![^\\n])', '(?![^\\n])'];
const COMMAND = `${START}(?<command>/(?:merge|close|lock|label))(?: [^\\n]*)?(?:[ \\t\\f\\v\\n]*\\n|${END})`;
const HTML = `${START}<[^>]+?>\\n.+?\\n</[^>]+?>${END}`;
const fencedBy = (mark) => `${START}${mark}.+?\\n${mark}${END}`;

function commandsBeside(skipped: string[], text: string) {
  const matches = text.matchAll(new RegExp([...skipped, COMMAND].join('|'), 'gisu'));
  return [...matches].flatMap(({ groups }) => groups.command ?? []);
}

/** Up to 16.6, in both forms that its pattern for inline code has had. */
export function runByRegex(text: string) {
  return ['`.+?`', '`\\n*.+?\\n*`'].flatMap((inline) =>
    commandsBeside([fencedBy('```'), inline, HTML, fencedBy('>>>')], text.replaceAll('\r', '')),
  );
}

/** From 16.7 on. GitLab also skips inline code; that it is not skipped here only makes the tests stricter. */
export function runByComrak(text: string) {
  const lines = text.replaceAll('\r', '').split('\n');
  const commands = [];
  let depth = 0;
  for (const [tag, closes, name] of htmlOf(text).matchAll(/<(\/?)(p|blockquote|[uod]l|div|section)\b[^>]*>/g)) {
    if (name !== 'p') depth += closes ? -1 : 1;
    else if (!closes && depth === 0) {
      const [, first, last] = /data-sourcepos="(\d+):\d+-(\d+)/.exec(tag).map(Number);
      commands.push(...commandsBeside([], lines.slice(first - 1, last).join('\n')));
    }
  }
  return commands;
}
