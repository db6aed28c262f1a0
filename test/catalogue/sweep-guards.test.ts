// Every action that changes something, against confirmation, read-only mode and safe mode.
import { jest } from '@jest/globals';
import { actions } from '../support/actions.js';
import { useEmbedded } from '../support/embedded.js';
import { useGitLab } from '../support/server.js';
import { argumentsFor } from './arguments.js';
import { expectOfEach, run } from './run.js';

jest.setTimeout(300_000);

const gitlab = useGitLab();
const changes = actions.filter(({ kind }) => kind !== 'read');

const isDangerous = ({ params }: any, args: any) =>
  Object.entries(args).some(([name, value]) => params[name].spec.danger?.(value));

describe.each(['dynamic', 'meta', 'individual'])('on the %s surface', (surface) => {
  const usual = useEmbedded(gitlab, { toolSurface: surface });
  afterEach(() => expect(usual.errors).toEqual([]));

  test('no destructive action runs unconfirmed', () =>
    expectOfEach(
      actions.filter((action) => action.kind === 'destructive' || isDangerous(action, argumentsFor(action, 'most'))),
      async (action) => {
        const declining = { confirm: false, answer: () => ({ action: 'decline' }) };
        const { text, requests } = await run(gitlab, usual, action, argumentsFor(action, 'most'), declining);
        expect([text, requests]).toEqual([expect.stringMatching(/confirm=true|did not confirm/), []]);
      },
    ));

  describe.each([
    ['readOnly', /read-only mode/],
    ['safeMode', /safe mode/i],
  ])('with %s', (mode, answer) => {
    const server = useEmbedded(gitlab, { toolSurface: surface, [mode]: true, yoloMode: true });

    test('no write gets through', () =>
      expectOfEach(changes, async (action) => {
        const { text, requests } = await run(gitlab, server, action, argumentsFor(action, 'least'));
        expect([text, requests]).toEqual([expect.stringMatching(answer), []]);
      }));
  });
});
