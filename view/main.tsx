import { render } from 'preact';
import { connect, messageOf, type ToolOutcome } from './host.js';
import { Root } from './root.js';

const place = document.querySelector('main')!;
const show = (outcome?: ToolOutcome): void => render(<Root outcome={outcome} />, place);

show();
// Taking the view down ends its polls.
connect(show, () => render(null, place)).catch((error: unknown) => show({ error: messageOf(error) }));
