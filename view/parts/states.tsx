// What stands where there is nothing to draw, or something to say.
import type { ComponentChildren, VNode } from 'preact';
import { StatusIcon } from './status.js';

interface Worded {
  children: ComponentChildren;
}

export function Loading({ children }: Worded): VNode {
  return (
    <p class="loading" role="status">
      <StatusIcon status="running" silent /> {children}
    </p>
  );
}

export function Blank({ status = 'created', title, children }: Worded & { status?: string; title: string }): VNode {
  return (
    <div class="blank">
      <StatusIcon status={status} silent />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Problem({ children }: Worded): VNode {
  return (
    <div class="banner bad" role="alert">
      {children}
    </div>
  );
}

export function Notes({ notes = [] }: { notes?: string[] }): VNode {
  return (
    <>
      {notes.map((note) => (
        <p class="note">{note}</p>
      ))}
    </>
  );
}
