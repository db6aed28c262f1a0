import { useEffect, useState } from 'preact/hooks';
import type { ViewContext } from '../../src/adapters/mcp/features/views/contract.js';
import { callTool, messageOf, tellModel } from '../host.js';
import type { Command } from './commands.js';
import type { LiveGraph } from './use-graph.js';

/** The end of the server's refusal, where it needs a yes and the host has no forms to ask with. */
const NEEDS_YES = / Re-send with confirm=true.*/s;

export interface PendingQuestion {
  readonly text: string;
  readonly command: Command;
  /** The server asked, so a yes goes to it as `confirm`. */
  readonly isFromServer: boolean;
}

export interface Commands {
  readonly asking?: PendingQuestion;
  readonly isBusy?: boolean;
  readonly error?: string;
  readonly notes?: string[];
  readonly press: (command: Command) => void;
  readonly answer: (isYes: boolean) => void;
}

/** All that the user has done in this view, since the host keeps only the last text. */
const done: string[] = [];

/** Runs the buttons of one pipeline, one at a time. */
export function useCommands(
  view: ViewContext,
  offered: (Command | undefined)[],
  refresh: LiveGraph['refresh'],
): Commands {
  const [state, setState] = useState<Omit<Commands, 'press' | 'answer'>>({});

  const isStale = !!state.asking && !offered.some((command) => isSame(command, state.asking?.command));
  useEffect(() => {
    if (isStale) setState({});
  }, [isStale]);

  async function send(command: Command, confirm: boolean): Promise<void> {
    const { action, params } = command;
    setState({ isBusy: true });
    try {
      const { warnings } = await callTool<object>(view.tools.write, { action, params, ...(confirm && { confirm }) });
      setState({ notes: warnings });
      done.push(`${action} ${JSON.stringify(params)}`);
      tellModel(`In the pipeline's picture, the user has run: ${done.join('; ')}.`);
    } catch (error) {
      const text = messageOf(error);
      if (confirm || !NEEDS_YES.test(text)) setState({ error: text });
      else
        setState({
          asking: { text: text.replace(NEEDS_YES, '').replace(/^\w+: /, 'The '), command, isFromServer: true },
        });
    }
    // After a refusal too: the usual cause is a picture that is out of date.
    refresh(2);
  }

  return {
    ...state,
    press(command) {
      // A question moves the rows, so the second half of a double click may land on another job's button.
      if (state.isBusy || state.asking) return;
      if (!command.question) return void send(command, false);
      setState({ asking: { text: command.question, command, isFromServer: false } });
      // A settled picture may be old, and GitLab would run a manual job again that someone has run since.
      refresh();
    },
    answer(isYes) {
      if (isYes && state.asking) void send(state.asking.command, state.asking.isFromServer);
      else setState({});
    },
  };
}

function isSame(a: Command | undefined, b: Command | undefined): boolean {
  return a?.action === b?.action && a?.params.job_id === b?.params.job_id;
}
