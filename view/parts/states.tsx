// What stands where there is nothing to draw, or something to say.
import type { ComponentChildren, VNode } from 'preact';
import { StatusIcon } from './status.js';

interface TextProps {
  children: ComponentChildren;
}

export function Loading({ children }: TextProps): VNode {
  return (
    <p class="loading" role="status">
      <StatusIcon status="running" silent /> {children}
    </p>
  );
}

export function EmptyState({
  status = 'created',
  title,
  children,
}: TextProps & { status?: string; title: string }): VNode {
  return (
    <div class="blank">
      <StatusIcon status={status} silent />
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function ErrorBanner({ children }: TextProps): VNode {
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
