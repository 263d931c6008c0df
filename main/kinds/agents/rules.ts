// For harnesses where rules allow or deny a subagent's tools by pattern.
import { distinct, filtered, isRecord } from '../../../shared/collections';
import { byText, escapeRegExp } from '../../../shared/text';
import type { ToolRules } from '../../harnesses/kinds/agent-dialect';
import { type Access, canChange, grantedOf, type Limiter, partsOf, serverOf, standFor } from './access';
import { type Fields, mapOf } from './fields';

/** An MCP tool is named by its server, an underscore and its own name. */
const EVERY_SERVER = '*_*';

/** The client's own rules, which a plain `allow` would override. */
const READING = { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' };

export function areRules(value: unknown): boolean {
  const isAction = (action: unknown): boolean => action === 'allow' || action === 'ask' || action === 'deny';
  const isRule = (rule: unknown): boolean => isAction(rule) || (isRecord(rule) && Object.values(rule).every(isAction));
  return isRecord(value) && Object.values(value).every(isRule);
}

/** Piece by piece, since one expression with many stars can take exponential time. */
function matches(pattern: string, name: string): boolean {
  if (!/[*?]/.test(pattern)) return pattern === name;
  let at = 0;
  return pattern.split('*').every((piece, index, { length }) => {
    const source = escapeRegExp(piece).replaceAll('\\?', '.') + (index === length - 1 ? '$' : '');
    const expression = Object.assign(new RegExp(source, index === 0 ? 'sy' : 'sg'), { lastIndex: at });
    const isFound = expression.test(name);
    at = expression.lastIndex;
    return isFound;
  });
}

/** A tool that asks first counts as given: every harness has its own way to ask. */
function verdictOn(rules: Fields, name: string): 'given' | 'denied' | 'limited' {
  let verdict: ReturnType<typeof verdictOn> = 'given';
  for (const [key, rule] of Object.entries(rules)) {
    if (!matches(key, name)) continue;
    for (const [pattern, action] of Object.entries(isRecord(rule) ? rule : { '*': rule })) {
      const next = action === 'deny' ? 'denied' : 'given';
      verdict = pattern === '*' || next === verdict ? next : 'limited';
    }
  }
  return verdict;
}

/** The tools that a subagent's rules let through although the user's own, which come first, deny them or ask. */
export function overriding(rules: unknown, users: unknown): string[] {
  const actionsOf = (rule: unknown): unknown[] => (isRecord(rule) ? Object.values(rule) : [rule]);
  const own = Object.entries(typeof users === 'string' ? { '*': users } : mapOf(users));
  return Object.entries(mapOf(rules)).flatMap(([name, rule]) => {
    const theirs = own.flatMap(([key, their]) => (matches(key, name) ? actionsOf(their) : []));
    const ours = actionsOf(rule);
    const isLooser = ours.includes('allow')
      ? theirs.some((one) => one !== 'allow')
      : ours.includes('ask') && theirs.includes('deny');
    return isLooser ? name : [];
  });
}

function mcpKey(entry: string): string[] {
  const found = serverOf(entry);
  return found ? [`${found.server}_${found.tool ?? '*'}`.replace(/[^\w*-]/g, '_')] : [];
}

const all = (names: readonly string[], rule: unknown): Fields => Object.fromEntries(names.map((name) => [name, rule]));

/** Rules that come last, and so win. */
const ending = (rules: Fields, last: Fields): Fields => ({ ...filtered(rules, (_, key) => !(key in last)), ...last });

export class Rules implements Limiter {
  readonly keys = ['permission'];
  private readonly known: string[];

  constructor(private readonly facts: ToolRules) {
    this.known = distinct(Object.values(facts.names));
  }

  isReadable(value: unknown = {}): boolean {
    return areRules(typeof value === 'string' ? { '*': value } : value);
  }

  /** The older `tools` map says the same as rules that come first. */
  normal({ tools, permission }: Fields): Fields {
    const older = Object.entries(mapOf(tools)).map(([name, isOn]) => [
      name === 'write' || name === 'patch' ? 'edit' : name,
      isOn ? 'allow' : 'deny',
    ]);
    const stated = typeof permission === 'string' ? { '*': permission } : (permission ?? {});
    if (!isRecord(stated)) return {};
    const rules = { ...Object.fromEntries(older), ...stated };
    return {
      ...(isRecord(tools) && { tools: undefined }),
      permission: Object.keys(rules).length > 0 ? rules : undefined,
    };
  }

  /** `Bash(git:*)` becomes the patterns of commands that may run. */
  private commandsOf({ allowed = [] }: Access): Fields {
    const scopes = allowed.map(partsOf).flatMap(({ tool, scope }) => (tool === 'Bash' && scope ? scope : []));
    if (scopes.length === 0 || allowed.includes('Bash')) return {};
    const patterns = scopes.map((scope) => scope.replace(/:\*$/, ' *'));
    return { [this.facts.names.Bash!]: { '*': 'deny', ...all(patterns.sort(byText), 'allow') } };
  }

  private rulesFor(access: Access): Fields {
    const granted = grantedOf(this.facts.names, access);
    const denied = all(
      this.known.filter((name) => !granted.includes(name)),
      'deny',
    );
    if (!access.allowed) return { ...denied, ...all(access.denied.flatMap(mcpKey).sort(byText), 'deny') };
    const listed = {
      external_directory: 'ask',
      ...this.commandsOf(access),
      ...all(access.allowed.flatMap(mcpKey).sort(byText), 'allow'),
    };
    // An agent's `allow` beats the user's own rules, so one that may edit or run commands gets denials alone.
    if (canChange(access)) return ending({ [EVERY_SERVER]: 'deny', ...denied }, listed);
    const reading = granted.includes(this.facts.names.Read!) && { [this.facts.names.Read!]: READING };
    return { '*': 'deny', ...all(granted, 'allow'), ...reading, ...listed };
  }

  /** Rules kept for this harness take the place of the library's, but never give a tool that the library denies. */
  write(access: Access, own: Fields): Fields {
    const rules = this.rulesFor(access);
    const kept = { ...own, ...this.normal(own) }.permission;
    if (!isRecord(kept)) return { permission: kept ?? rules };
    const names = [EVERY_SERVER, ...this.known, ...Object.keys(rules), ...Object.keys(kept)];
    const wider = names.filter(
      (name) =>
        (this.known.includes(name) || this.serverAt(name) || name === EVERY_SERVER) &&
        verdictOn(kept, name) === 'given' &&
        verdictOn(rules, name) === 'denied',
    );
    return { permission: ending(kept, all(wider, 'deny')) };
  }

  private serverAt(key: string): string | undefined {
    if (this.facts.others.includes(key) || key === EVERY_SERVER) return undefined;
    const [, server, tool] = /^([a-z\d-]+)(?:_(.+)|\*)$/i.exec(key) ?? [];
    if (!server) return undefined;
    return tool === undefined ? `mcp__${server}*` : tool === '*' ? `mcp__${server}` : `mcp__${server}__${tool}`;
  }

  read({ permission }: Fields): Access {
    const rules = mapOf(permission);
    const isListing = verdictOn(rules, EVERY_SERVER) !== 'given';
    const names = [...this.known, ...Object.keys(rules)].filter(
      (name) => (verdictOn(rules, name) === 'given') === isListing,
    );
    const tools = distinct([
      ...standFor(this.facts.names, names),
      ...names.flatMap((name) => this.serverAt(name) ?? []),
    ]);
    return isListing ? { allowed: tools, denied: [] } : { denied: tools };
  }

  rest(key: string, wanted: Fields): unknown {
    return wanted[key];
  }
}
