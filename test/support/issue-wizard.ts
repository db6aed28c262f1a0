// The issue wizard, a step at a time.
import { round, type Sender, startCall } from './by-hand.js';

const WIZARD = ['interactive.issue_create', { project_id: 'demo/app' }] as const;

export const ANSWERS = [{ title: 'A private title' }, { labels: 'bug' }, { confirmed: true }];

/** The 2025 era: gives the reader of the call's stream. */
export const startWizard = (sender: Sender) => startCall(sender, ...WIZARD);

/** 2026-07-28: the first round, or the one that answers `previous`. */
export const wizardRound = (sender: Sender, previous?: any, content?: object) =>
  round(sender, ...WIZARD, previous, content);

/** 2026-07-28: every round up to the summary, each from the next of `senders`. */
export async function upToSummary(...senders: Sender[]) {
  let result = await wizardRound(senders[0]);
  for (const index of [0, 1]) result = await wizardRound(senders[(index + 1) % senders.length], result, ANSWERS[index]);
  return result;
}

export const confirm = (sender: Sender, summary: any) => wizardRound(sender, summary, ANSWERS[2]);
