import { getEncoding } from 'js-tiktoken';
import type { Lab } from '../lab.js';
import { printComparisons } from '../report.js';
import { checkBranches, type Contender, ours, peer, withServer } from '../servers.js';

export async function tokens(lab: Lab): Promise<void> {
  const encoding = getEncoding('cl100k_base');
  const count = (text: string): number[] => [encoding.encode(text).length];
  const read = (contender: Contender, env?: NodeJS.ProcessEnv): Promise<Record<'list' | 'text' | 'json', number[]>> =>
    withServer(lab, contender, { env }, async (client) => {
      const result = await client.call(contender.listBranches);
      checkBranches(result);
      const list = count(JSON.stringify(await client.tools()));
      return { list, text: count(result.text), json: count(JSON.stringify(result.data ?? null)) };
    });
  const [own, all, usual] = [await read(ours), await read(peer), await read(peer, { GITLAB_TOOLSETS: undefined })];
  printComparisons('Tokens, cl100k_base', 'Peer', [
    { measure: "Default tool list, against the peer's default", ours: own.list, other: usual.list },
    { measure: 'The same, against all its toolsets', ours: own.list, other: all.list },
    { measure: '20 branches, as text', ours: own.text, other: all.text },
    { measure: "20 branches, as structured content (the peer's text)", ours: own.json, other: all.text },
  ]);
}
