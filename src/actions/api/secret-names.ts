// No declaration says which fields of these replies are secret, so their names must tell.
import { isObject } from '../../core/action/index.js';

const SECRET_NAME =
  /(^|_)(tokens?|secrets?|password|pass|passphrase|credentials?|dsn|webhook|headers|url_variables|verification_code|create_note_email|new_work_item_email_address|code_extract|raw_metadata|pin|(?<!^|public_)key(_base)?)$/;

/** In GitLab's spelling for REST or for GraphQL. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name.replace(/(?<=[a-z\d])(?=[A-Z])/g, '_').toLowerCase());
}

/** A copy without the fields that `isSecret` names, which are added to `removed`. A flag or an empty field hides nothing. */
export function withoutFields(value: unknown, isSecret: (name: string) => boolean, removed: Set<string>): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutFields(item, isSecret, removed));
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([name, child]) => {
    const isHidden = child !== null && typeof child !== 'boolean' && isSecret(name);
    if (isHidden) removed.add(name);
    return !isHidden;
  });
  return Object.fromEntries(kept.map(([name, child]) => [name, withoutFields(child, isSecret, removed)]));
}

export function removalNote(removed: ReadonlySet<string>): string {
  return `Left out, since they may be secret: ${[...removed].join(', ')}.`;
}
