// For harnesses where a subagent lists its tools.
import { distinct } from '../../../shared/collections';
import { byText } from '../../../shared/text';
import type { Dialect, ToolList } from '../../harnesses/kinds/agent-dialect';
import {
  type Access,
  allows,
  areNames,
  grantedOf,
  type Limiter,
  partsOf,
  serverOf,
  standFor,
  toolsIn,
  withoutWriting,
} from './access';
import { type Fields, lookUp } from './fields';
import { isReadOnly } from './switches';

const EVERY_SERVER = 'mcp__*';

export class Lists implements Limiter {
  readonly keys: string[];
  private readonly known: string[];

  constructor(
    private readonly dialect: Dialect,
    private readonly facts: ToolList,
  ) {
    this.keys = facts.denials ? ['tools', 'disallowedTools'] : ['tools'];
    this.known = distinct(Object.values(facts.names));
  }

  /** The library's names for one of the harness's. None if only the harness has it. */
  toolsFor(name: string): string[] {
    if (name === this.facts.mcp.every) return [EVERY_SERVER];
    const [, server, tool = '*'] = this.facts.mcp.pattern.exec(name) ?? [];
    if (server) return [tool === '*' ? `mcp__${server}` : `mcp__${server}__${tool}`];
    return standFor(this.facts.names, [name]);
  }

  private mcpName(entry: string, isDenial = false): string[] {
    const { prefix, separator, pattern, wholeServer, every } = this.facts.mcp;
    const found = serverOf(entry);
    if (!found) return [];
    if (isDenial) return [entry];
    if (entry === EVERY_SERVER) return every ? [every] : [];
    const name = `${prefix}${found.server}${separator}${found.tool ?? '*'}`;
    return pattern.test(name) && (wholeServer || !name.includes('*')) ? [name] : [];
  }

  private wholesOf(name: string): string[] {
    return (this.facts.parts ?? []).flatMap(([pattern, whole]) => (pattern.test(name) ? whole : []));
  }

  private sorted(names: readonly string[]): string[] {
    const others = distinct(names).filter((name) => !this.known.includes(name) && name !== this.facts.nothing);
    return [...this.known.filter((name) => names.includes(name)), ...others.sort(byText)];
  }

  /** A file copied from Claude Code has its names, and means its tools. */
  private namesIn(value: unknown, isDenial = false): string[] {
    const { names, aliases } = this.facts;
    return toolsIn(value).flatMap((name) => {
      const { tool, scope } = partsOf(name);
      const own = scope === undefined || isDenial ? lookUp(names, tool) : undefined;
      const [mcp = name] = this.mcpName(tool, isDenial);
      return lookUp(aliases, name) ?? own ?? mcp;
    });
  }

  isReadable(value: unknown): boolean {
    return areNames(value);
  }

  normal(fields: Fields): Fields {
    const { denials, nothing } = this.facts;
    const listed = this.namesIn(fields.tools);
    const refused = denials ? this.namesIn(fields.disallowedTools, true) : [];
    const denied = this.sorted(refused.flatMap((name) => [name, ...(lookUp(denials, name) ?? [])]));
    const isAll = fields.tools === undefined || listed.includes('*') || (nothing !== undefined && listed.length === 0);
    let tools = isAll ? undefined : listed.flatMap((name) => [name, ...this.wholesOf(name)]);
    if (isReadOnly(this.dialect, fields)) {
      const safe = withoutWriting({ allowed: tools?.flatMap((name) => this.toolsFor(name)), denied: [] });
      tools = this.within(safe, tools ?? this.known);
    }
    if (!tools) return { tools, ...(denials && { disallowedTools: denied.length > 0 ? denied : undefined }) };
    const left = this.sorted(tools).filter((name) =>
      [name, ...this.wholesOf(name)].every((one) => allows({ denied }, one)),
    );
    return { tools: left.length === 0 && nothing ? [nothing] : left, ...(denials && { disallowedTools: undefined }) };
  }

  /** Those of the harness's `names` that give nothing which `access` keeps back. */
  private within(access: Access, names: readonly string[]): string[] {
    const granted = this.granted(access);
    const isGranted = (name: string): boolean =>
      granted.includes(name) ||
      (!this.known.includes(name) && this.toolsFor(name).every((tool) => allows(access, tool)));
    return names.filter((name) => [name, ...this.wholesOf(name)].every(isGranted));
  }

  private granted(access: Access): string[] {
    return [...grantedOf(this.facts.names, access), ...(access.allowed ?? []).flatMap((entry) => this.mcpName(entry))];
  }

  /** Names of the harness's own are added to the library's. A list with any other narrows the library's. */
  write(access: Access, own: Fields): Fields {
    const { names, denials, mcp } = this.facts;
    const extra = this.namesIn(own.tools);
    const denied = denials && access.denied.flatMap((tool) => lookUp(names, tool) ?? this.mcpName(tool, true));
    const refused = denials && {
      disallowedTools: [...(access.allowed ? [] : denied!), ...toolsIn(own.disallowedTools)],
    };
    const hasList = access.allowed !== undefined || (!denials && access.denied.length > 0);
    if (extra.some((name) => this.toolsFor(name).length > 0) || (!hasList && extra.length > 0 && !extra.includes('*')))
      return { tools: this.listOf(this.within(access, extra)), ...refused };
    if (!hasList) return { tools: undefined, ...refused };
    const servers = !access.allowed && mcp.every && !access.denied.some(serverOf) ? [mcp.every] : [];
    return { tools: this.listOf([...this.granted(access), ...servers, ...this.within(access, extra)]), ...refused };
  }

  private listOf(names: string[]): string[] {
    const listed = names.filter((name) => name !== '*');
    return listed.length === 0 && this.facts.nothing ? [this.facts.nothing] : listed;
  }

  read(fields: Fields): Access {
    const toolsAt = (key: string): string[] => distinct(toolsIn(fields[key]).flatMap((name) => this.toolsFor(name)));
    if (fields.tools !== undefined) return { allowed: toolsAt('tools'), denied: [] };
    return { denied: this.facts.denials ? toolsAt('disallowedTools') : [] };
  }

  rest(key: string, wanted: Fields, written: Fields): unknown {
    const given = toolsIn(written[key]);
    const names = toolsIn(wanted[key]).filter((name) => !given.includes(name) && name !== this.facts.nothing);
    return names.length > 0 ? names : undefined;
  }
}
