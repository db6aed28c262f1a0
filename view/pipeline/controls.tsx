import type { VNode } from 'preact';
import { Icon } from '../parts/icon.js';
import { onEscape, useFocus } from '../parts/use-focus.js';
import type { Command } from './commands.js';
import type { Commands, PendingQuestion } from './use-commands.js';

interface ButtonProps {
  command?: Command;
  commands: Commands;
  /** Only the icon. */
  compact?: boolean;
}

export function CommandButton({ command, commands, compact }: ButtonProps): VNode | null {
  if (!command) return null;
  const label = `${command.verb} ${command.subject}`;
  return (
    // Not `disabled`, which would drop the keyboard's focus.
    <button
      class={compact ? 'ghost' : 'button'}
      aria-label={label}
      title={label}
      aria-disabled={commands.isBusy || !!commands.asking}
      onClick={() => commands.press(command)}
    >
      <Icon name={command.icon} />
      {!compact && command.verb}
    </button>
  );
}

export function Question({ asking, answer }: { asking: PendingQuestion; answer: Commands['answer'] }): VNode {
  const box = useFocus<HTMLDivElement>();
  return (
    <div
      class="banner warn"
      role="alertdialog"
      aria-label={asking.text}
      tabIndex={-1}
      ref={box}
      onKeyDown={onEscape(() => answer(false))}
    >
      <span>{asking.text}</span>
      <span class="actions">
        <button class="button primary" onClick={() => answer(true)}>
          Yes, {asking.command.verb.toLowerCase()} it
        </button>
        <button class="button" onClick={() => answer(false)}>
          No
        </button>
      </span>
    </div>
  );
}
