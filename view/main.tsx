import { render } from 'preact';
import { connect, messageOf, type Opening } from './host.js';
import { Root } from './root.js';

const place = document.querySelector('main')!;
const show = (opening?: Opening): void => render(<Root opening={opening} />, place);

show();
// Taking the view down ends its polls.
connect(show, () => render(null, place)).catch((error: unknown) => show({ error: messageOf(error) }));
