// A subagent can bring servers, hooks and credentials of its own. Their secrets stay out of the library.
import { filtered, isRecord } from '../../../shared/collections';
import { hasKnownShape, isPlain, namesSecret } from '../mcp/literals';
import { withoutSecrets } from '../mcp/secrets';
import { type Fields, isSame } from './fields';
import { COMMENTS } from './formats';
import { readMarkdown, styledLike, withFields } from './markdown';

/** Each holds entries by name, in a map or in a list of maps. */
const TABLES = /^(?:mcp[-_]?servers|model_providers)$/i;
/** Each is an entry. */
const ENTRIES = /^(?:auth|options|executor|shell_environment_policy)$/;

/** Copilot's ways to name a secret that GitHub holds. */
const REFERENCE = /(?:\w+ )?\$\{\{ *(?:secrets|vars?)\.\w+ *\}\}|(?<=")COPILOT_MCP_\w+(?=")/g;

/** For text that has no structure to go by. */
function looksSecret(text: string): boolean {
  const pairs = [...text.matchAll(/(?<![\w-])([\w-]{1,60})["']? ?[:=] ?["']?(?:Bearer )?([^\s"',{}$]{8,})/g)];
  return hasKnownShape(text) || pairs.some(([, name, value]) => namesSecret(name!) && !isPlain(value!));
}

export function adviceOnUnreadable(text: string): string[] {
  return looksSecret(text) ? ['It cannot be read, and seems to hold a secret. Repair it there.'] : [];
}

/** An entry that the library's text has itself is no secret of the harness's. */
export function withReferences(typed: Fields, name: string, source?: string): { fields: Fields; advice: string[] } {
  const advice: string[] = [];
  const known = source === undefined ? '' : JSON.stringify(readMarkdown(source).fields);
  const cleaned = (entry: unknown, label: string): unknown => {
    if (!isRecord(entry) || known.includes(JSON.stringify(entry))) return entry;
    const kept: string[] = [];
    const masked = JSON.stringify(entry).replace(REFERENCE, (reference) => `\${KEPT_${kept.push(reference) - 1}}`);
    const { fields, secrets } = withoutSecrets(JSON.parse(masked), label, (variable) => `\${${variable}}`);
    for (const { place, variable } of secrets)
      advice.push(`In ${label}, ${place} holds a secret. Keep it in the variable ${variable}, and refer to that.`);
    return JSON.parse(JSON.stringify(fields).replace(/\$\{KEPT_(\d+)\}/g, (whole, at) => kept[at] ?? whole));
  };
  const isLeaking = (comment: unknown): boolean =>
    !known.includes(JSON.stringify(comment)) && looksSecret(String(comment));
  const mapped = (value: unknown, change: (inner: unknown, key: string) => unknown): unknown => {
    if (Array.isArray(value)) return value.map((inner) => mapped(inner, change));
    return isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, change(inner, key)]))
      : value;
  };
  const inHooks = (value: unknown): unknown =>
    isRecord(value) && typeof value.url === 'string'
      ? cleaned(value, name)
      : Array.isArray(value)
        ? value.map(inHooks)
        : mapped(value, inHooks);
  const inField = (value: unknown, key: string): unknown => {
    if (key === COMMENTS && [value].flat().some(isLeaking)) {
      advice.push('A comment holds a secret. Take it out.');
      return [value].flat().filter((comment) => !isLeaking(comment));
    }
    if (TABLES.test(key)) return mapped(value, cleaned);
    if (key === 'harnesses') return mapped(value, (own) => mapped(own, inField));
    return key === 'hooks' ? inHooks(value) : ENTRIES.test(key) ? cleaned(value, name) : value;
  };
  return { fields: mapped(typed, inField) as Fields, advice: [...new Set(advice)] };
}

export function fileWithoutSecrets(text: string, name: string, source?: string): string {
  const file = readMarkdown(text);
  const { fields, advice } = withReferences(file.fields, name, source);
  const changes = filtered(fields, (value, key) => !isSame(value, file.fields[key]));
  return advice.length > 0 ? styledLike(withFields(file, changes), text) : text;
}
