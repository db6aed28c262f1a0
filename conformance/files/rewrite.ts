/** Changes values in a YAML file, and leaves its comments and all its other text as they are. */
import { isDeepStrictEqual } from 'node:util';
import { diffArrays } from 'diff';
import { Document, isMap, isScalar, isSeq, Lexer, type Node, parseDocument, type YAMLSeq } from 'yaml';
import { isObject } from '../wire/messages.js';

type Edit = [start: number, end: number, text: string];

/** A value on one line, in a form that may stand anywhere. */
export function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (isObject(value)) {
    const fields = Object.entries(value).map(([key, each]) => `${inline(key)}: ${inline(each)}`);
    return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
  }
  if (typeof value === 'string' && value.includes('\n')) return JSON.stringify(value);
  return new Document([value], { flow: true }).toString({ lineWidth: 0 }).trim().slice(1, -1).trim();
}

class Rewriter {
  readonly edits: Edit[] = [];
  private readonly newline: string;

  constructor(private readonly source: string) {
    this.newline = source.includes('\r\n') ? '\r\n' : '\n';
  }

  change(node: Node, before: unknown, after: unknown): void {
    if (isDeepStrictEqual(before, after)) return;
    if (isMap(node) && isObject(before) && isObject(after) && sameKeys(before, after)) {
      for (const key of Object.keys(after)) this.change(node.get(key, true) as Node, before[key], after[key]);
    } else if (isSeq(node) && Array.isArray(before) && Array.isArray(after) && !node.flow && after.length > 0) {
      this.changeItems(node as YAMLSeq<Node>, before, after);
    } else this.replace(node, inline(after));
  }

  private changeItems({ items }: YAMLSeq<Node>, before: unknown[], after: unknown[]): void {
    const dashOf = (item?: Node): number => this.source.lastIndexOf('-', (item?.range?.[0] ?? 0) - 1);
    const indent = this.indentAt(dashOf(items[0]));
    const parts = diffArrays(before, after, { comparator: isDeepStrictEqual });
    let index = 0;
    for (const [i, { added, removed, value }] of parts.entries()) {
      if (added) {
        // Those that take the place of removed items have been written over them.
        const extra = value.slice(parts[i - 1]?.removed ? parts[i - 1]?.count : 0);
        const previous = items[index - 1];
        const at = previous ? this.lineEnd(this.endOf(previous)) : this.lineStart(dashOf(items[0]));
        this.edits.push([at, at, extra.map((each) => `${indent}- ${inline(each)}${this.newline}`).join('')]);
        continue;
      }
      const successors = removed && parts[i + 1]?.added ? (parts[i + 1]?.value ?? []) : [];
      for (const [offset, old] of value.entries()) {
        const item = items[index++] as Node;
        if (offset < successors.length) this.change(item, old, successors[offset]);
        else if (removed) this.cut(this.lineStart(dashOf(item)), this.lineEnd(this.endOf(item)), '');
      }
    }
  }

  private replace(node: Node, text: string): void {
    const start = node.range?.[0] ?? 0;
    // A block sequence may stand as far left as its key, but a flow collection may not.
    this.cut(start, this.endOf(node), isSeq(node) && !node.flow ? `  ${text}` : text);
  }

  /** The comments in the text that goes move to lines of their own, above it. */
  private cut(start: number, end: number, text: string): void {
    const comments = [...new Lexer().lex(this.source.slice(start, end))].filter((token) => token.startsWith('#'));
    const [line, indent] = [this.lineStart(start), this.indentAt(start)];
    this.edits.push([line, line, comments.map((each) => indent + each.trimEnd() + this.newline).join('')]);
    this.edits.push([start, end, text]);
  }

  /** The end of a node's last value, without the comments and line breaks that follow. */
  private endOf(node: Node): number {
    const block = (isMap(node) || isSeq(node)) && !node.flow;
    const last: unknown = block ? (isMap(node) ? node.items.at(-1)?.value : node.items.at(-1)) : undefined;
    if (last) return this.endOf(last as Node);
    const [start = 0, end = 0] = node.range ?? [];
    return isScalar(node) ? start + this.source.slice(start, end).trimEnd().length : end;
  }

  private lineStart(offset: number): number {
    return this.source.lastIndexOf('\n', offset - 1) + 1;
  }

  private lineEnd(offset: number): number {
    return this.source.indexOf('\n', offset) + 1;
  }

  private indentAt(offset: number): string {
    return /^ */.exec(this.source.slice(this.lineStart(offset)))?.[0] ?? '';
  }
}

const sameKeys = (a: object, b: object): boolean => isDeepStrictEqual(Object.keys(a).sort(), Object.keys(b).sort());

/** `change` gives the file's new data. A file in JSON stays in JSON. */
export function rewrite(original: string, isJson: boolean, change: (data: unknown) => unknown): string {
  const mark = original.startsWith('\uFEFF') ? '\uFEFF' : '';
  const source = original.slice(mark.length) + (original.endsWith('\n') ? '' : '\n');
  const document = parseDocument(source);
  const [before, after] = [document.toJS(), change(document.toJS())].map(
    (data) => JSON.parse(JSON.stringify(data)) as unknown,
  );
  if (isDeepStrictEqual(before, after)) return original;
  if (isJson) return `${mark}${JSON.stringify(after, null, /^[ \t]+/m.exec(source)?.[0] ?? 2)}\n`;
  const rewriter = new Rewriter(source);
  rewriter.change(document.contents as Node, before, after);
  let [text, position] = [mark, 0];
  for (const [start, end, replacement] of rewriter.edits.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
    text += source.slice(position, start) + replacement;
    position = end;
  }
  return text + source.slice(position);
}
