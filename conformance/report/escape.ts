/** Makes a server's text safe for each kind of report. */

/** A server's text, with nothing left that a terminal, an XML parser or a reader's eye would act on. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** Text for XML and HTML, inside an element or an attribute. */
export const markup = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

/** A note's lines. A traceback keeps its own, behind a bar, so that none can pass for the report's. */
export const linesOf = (note: string): string[] =>
  note.split(/\r?\n/).map((line, i) => (i > 0 ? '│ ' : '') + printable(line.replaceAll('\t', '  ')));
