import { actionsById } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { signaturesIn } from './signatures.js';

const gitlab = useGitLab();
const server = useEmbedded(gitlab);
const readOnly = useEmbedded(gitlab, { readOnly: true, toolPrefix: 'shop' });
const signaturesOf = ({ client }) => [...signaturesIn(client.getInstructions())];

const membersOf = ({ spec }) => spec.members ?? spec.items?.spec.members ?? {};

it('each call that the instructions spell out agrees with its declaration', () => {
  const signatures = signaturesOf(server);
  expect(signatures).toHaveLength(20);
  for (const [id, { params, tool }] of signatures) {
    const action = actionsById.get(id)!;
    const declared = Object.entries(action.params)
      .flatMap(([name, param]) => [
        [name, param],
        ...Object.entries(params.has(name) ? membersOf(param) : {}).map(([key, member]) => [`${name}.${key}`, member]),
      ])
      .map(([name, { spec }]: any) => ({ name, isRequired: spec.required && name !== 'project_id' }));
    expect(declared.map(({ name }) => name)).toEqual(expect.arrayContaining([...params.keys()]));
    expect(declared.filter(({ name, isRequired }) => isRequired && !params.get(name))).toEqual([]);
    expect([id, 'project_id' in action.params]).toEqual([id, id !== 'user.inbox' && id !== 'batch.run']);
    if (!action.delegates)
      expect([id, tool]).toEqual([id, `gitlab_${action.kind === 'read' ? 'read' : 'execute'}_action`]);
  }
});

it('the instructions stay under 2,000 characters', () => {
  expect(server.client.getInstructions()!.length).toBeLessThan(2000);
});

it('a read-only server offers no write in them, and names its own tools', () => {
  const tools = signaturesOf(readOnly).map(([, { tool }]) => tool);
  expect(new Set(tools)).toEqual(new Set(['shop_read_action', undefined]));
});
