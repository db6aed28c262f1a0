export interface Signature {
  /** By name, whether it is required. A member of `edits` is `edits.old_text`. */
  readonly params: Map<string, boolean>;
  /** The tool under which it is listed, if only one. */
  readonly tool?: string;
}

/** The calls that a server's instructions spell out, by action id. */
export function signaturesIn(instructions: string): Map<string, Signature> {
  const signatures = new Map<string, Signature>();
  let tool: string | undefined;
  for (const line of instructions.split('\n')) {
    const [, before = '', ids = '', list] = /^(.*?)((?:\w+\.\w+(?:, )?)+)\((.*)\)/.exec(line) ?? [];
    tool = /^With (\w+):$/.exec(line)?.[1] ?? (before ? undefined : tool);
    if (list !== undefined) for (const id of ids.split(', ')) signatures.set(id, { params: paramsIn(list), tool });
  }
  return signatures;
}

function paramsIn(list: string): Map<string, boolean> {
  const params = new Map<string, boolean>();
  for (const [, name = '', optional, members = ''] of list.matchAll(/(\w+)(\??)(?:: \[?\{(.*?)\})?/g)) {
    params.set(name, !optional);
    for (const [, member, mark] of members.matchAll(/(?<=^|, )(\w+)(\??)(?=,|$)/g))
      params.set(`${name}.${member}`, !mark);
  }
  return params;
}
