import type { ComponentChildren, VNode } from 'preact';
import { canOpen, openLink } from '../host.js';

/** The frame cannot navigate, so the host opens it. Where the host cannot, it is plain text. */
export function Link({ url, children }: { url?: string; children: ComponentChildren }): VNode {
  if (!canOpen(url)) return <span>{children}</span>;
  const open = (event: Event): void => {
    event.preventDefault();
    openLink(url);
  };
  return (
    <a href={url} onClick={open}>
      {children}
    </a>
  );
}
