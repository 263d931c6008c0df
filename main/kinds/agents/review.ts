// What a harness makes of a subagent: why it must not have it, and what it does otherwise.
import { distinct } from '../../../shared/collections';
import { abridged, listed } from '../../../shared/text';
import { isGuard } from '../../core/header';
import { DIALECTS, NATIVE } from '../../harnesses/kinds/agents';
import type { Review } from '../kind';
import { type Access, accessOf, allows, canChange, canEdit, isPlanning, partsOf, serverOf, toolsIn } from './access';
import { nameOf, ownOf, textOf } from './agent';
import { Codec } from './codec';
import { type Fields, mapOf, stated } from './fields';
import { inert, trimmed } from './formats';
import type { Markdown } from './markdown';
import { first, isAdjusting, refusalOf, type Sentence } from './refusals';
import { overriding } from './rules';
import { isReadOnly } from './switches';

const said = (sentences: Sentence[]): string[] => sentences.filter((sentence): sentence is string => Boolean(sentence));
const isGuarded = ({ hooks }: Fields): boolean =>
  typeof hooks === 'string' || isGuard(mapOf(hooks).PreToolUse) || isGuard(mapOf(hooks).PermissionRequest);

/** What the fields that are kept for other harnesses mean for this one. */
function elsewhere(library: Fields, id: string, name: string): Review {
  const reviews = Object.entries(DIALECTS).flatMap(([other, dialect]) => {
    const own = stated(ownOf(library, other));
    if (other === id || Object.keys(ownOf(library, other)).length === 0) return [];
    const codec = new Codec(other, dialect);
    const fields = codec.fieldsFor(library, name);
    const exclusive = dialect.exclusive?.find((key) => key in own) ?? (isGuarded(own) && 'hooks');
    const isUnsaid = library.tools === undefined && library.disallowedTools === undefined && !isPlanning(library);
    const limits = distinct([...(dialect.limits ?? []), ...codec.limiter.keys]).filter((key) => key in own);
    return {
      withheld: first([
        exclusive && `It depends on its ${exclusive} in ${dialect.name}, which no other harness can honour.`,
        isAdjusting(dialect, fields) && `It adjusts an agent that is part of ${dialect.name}.`,
        isUnsaid &&
          !canEdit(codec.limiter.read(fields)) &&
          `It may not edit files in ${dialect.name}, and would have every tool here. Give it a list of tools.`,
      ]),
      caveat: limits.length > 0 && `What it sets for ${dialect.name} (${listed(limits)}) applies there alone.`,
    };
  });
  return { withheld: first(reviews.map((one) => one.withheld)), caveats: said(reviews.map((one) => one.caveat)) };
}

function reviewSwitch({ id, dialect, limiter }: Codec, fields: Fields, access: Access, isEnforced: boolean): Review {
  const { name: harness } = dialect;
  const isLimited = access.allowed !== undefined || access.denied.length > 0;
  if (isReadOnly(dialect, fields)) {
    const caveat = isEnforced
      ? `${harness} makes it read-only, and has no list of tools.`
      : `${harness} does not enforce a subagent's read-only setting: it can write whenever the conversation that starts it can.`;
    return { caveats: [caveat] };
  }
  const there = limiter.read(fields);
  const extra = distinct(['Bash', ...access.denied]).filter((tool) => allows(there, tool) && !allows(access, tool));
  const [[key, value] = []] = Object.entries(dialect.readOnly ?? {});
  const anyway = `To have it there ${isEnforced ? 'read-only' : 'all the same'}, set ${key}: ${value} under harnesses.${id}.`;
  return {
    withheld: first([
      !canEdit(access) &&
        `It may not edit files, and ${harness} gives a subagent all the rights of the conversation that starts it. ${anyway}`,
      extra.length > 0 &&
        `It may not use ${abridged(extra)}, and ${harness} cannot take single tools from a subagent. ${anyway}`,
    ]),
    caveats: said([
      isLimited && `${harness} has no list of tools, so there it also has those that its list leaves out.`,
    ]),
  };
}

function reviewTools(codec: Codec, library: Fields, fields: Fields): Review {
  const { dialect, limiter } = codec;
  const { name: harness, tools } = dialect;
  const access = accessOf(library);
  if (tools.by === 'switch') return reviewSwitch(codec, fields, access, tools.isEnforced);
  const written = (entries: string[]): Fields => limiter.write({ allowed: entries, denied: [] }, {});
  const nothing = JSON.stringify(written([]));
  const missing = (access.allowed ?? []).filter((entry) => JSON.stringify(written([entry])) === nothing);
  const scoped = missing.filter((entry) => partsOf(entry).scope && !allows(access, partsOf(entry).tool));
  const unknown = missing.filter((entry) => !partsOf(entry).scope);
  const there = limiter.read(fields);
  const known = Object.keys(tools.names);
  const gained = known.filter((tool) => allows(there, tool) && !allows(access, tool));
  const lost = known.filter((tool) => !allows(there, tool) && allows(access, tool));
  const hasOwn = limiter.keys.some((key) => key in ownOf(library, codec.id));
  const unnamed = access.allowed ? [] : access.denied.filter((tool) => !known.includes(tool) && !serverOf(tool));
  const hasServers = tools.by === 'list' && toolsIn(fields.tools).includes(tools.mcp.every ?? '');
  const halved = toolsIn(library.tools).filter((entry) =>
    access.denied.some((tool) => tool.startsWith(`${partsOf(entry).tool}__`)),
  );
  return {
    withheld: first([
      missing.length > 0 &&
        missing.length === access.allowed?.length &&
        !hasOwn &&
        `${harness} has none of its tools (${abridged(missing)}).`,
    ]),
    caveats: said([
      access.allowed?.length === 0 && !hasOwn && `It lists no tool that ${harness} has, and so has none there.`,
      scoped.length > 0 && `${harness} cannot allow a part of a tool, so there it does without ${abridged(scoped)}.`,
      unknown.length > 0 && `${harness} has no counterpart for ${abridged(unknown)}, which it does without there.`,
      halved.length > 0 && `It does without ${abridged(halved)} in ${harness}, since some of those tools are denied.`,
      gained.length > 0 &&
        `${harness} has one permission for editing and creating files, so there it also has ${listed(gained)}.`,
      lost.length > 0 &&
        `It does without ${abridged(lost)} in ${harness}, ${hasOwn ? 'by what is set for that harness' : 'where that comes with a tool that is denied'}.`,
      !access.allowed &&
        there.allowed &&
        `${harness} cannot deny single tools, so there it has a list of the usual ones${hasServers ? '' : ', and no MCP tools'}.`,
      !there.allowed && unnamed.length > 0 && `${harness} has no counterpart for ${abridged(unnamed)} to deny.`,
      isPlanning(library) &&
        !canChange(there) &&
        `It is read-only, so ${harness} gives it no tool that edits files or runs commands.`,
    ]),
  };
}

/** What the machine has to do with it. */
export interface Circumstances {
  isLinked: boolean;
  /** The `permission` of each of the user's settings files. */
  usersRules: unknown[];
}

export function review(
  codec: Codec,
  { fields: library, body }: Markdown,
  name: string,
  { isLinked, usersRules }: Circumstances,
): Review {
  const { id, dialect } = codec;
  const { name: harness } = dialect;
  const fields = codec.fieldsFor(library, name);
  const prompt = trimmed(body);
  const tools = reviewTools(codec, library, fields);
  const others = elsewhere(library, id, name);
  const handled = ['name', 'description', 'tools', 'disallowedTools', 'harnesses', 'model', 'readonly'];
  const dropped = Object.entries(stated(library)).flatMap(([key, value]) => {
    const isDefault = key === 'permissionMode' && (value === 'default' || value === 'plan');
    return handled.includes(key) || isDefault || codec.counterpart(key, value) !== undefined ? [] : key;
  });
  const model = textOf(library.model);
  const withheld = first([
    isGuarded(library) && `It has a hook that checks its tool calls, which ${harness} would not run.`,
    others.withheld,
    tools.withheld,
    refusalOf(codec, fields, prompt),
  ]);
  const borrowed =
    withheld && dialect.alsoReads && ` ${harness} may still load the copy that ${dialect.alsoReads} has.`;
  const own = textOf(fields.name);
  const looser = distinct(usersRules.flatMap((rules) => overriding(fields.permission, rules)));
  const [servers = '', needed = ''] = dialect.serversNeed ?? [];
  const isOff = dialect.off !== undefined && fields[dialect.off] === true;
  return {
    ...(isOff && { isOff }),
    withheld: withheld && withheld + (borrowed || ''),
    ignored: first([
      isLinked && `Its file is a link, and ${harness} does not start a subagent from one.`,
      Object.values(mapOf(fields[servers])).some((server) => !(needed in mapOf(server))) &&
        `${harness} skips it, since one of its ${servers} has no ${needed}.`,
      isOff && `It is switched off in ${harness} by its ${dialect.off} field.`,
    ]),
    caveats: said([
      ...tools.caveats,
      ...others.caveats,
      looser.length > 0 &&
        `Its rules for ${abridged(looser)} take the place of your stricter ones in ${harness}'s settings.`,
      model !== '' &&
        model !== 'inherit' &&
        fields.model === undefined &&
        `${harness} runs it on the conversation's model, not on ${model}.`,
      dropped.length > 0 && `${harness} has no counterpart for its ${abridged(dropped, 8)}.`,
      own === nameOf(library) && own !== textOf(library.name) && `${harness} knows it as ${own}.`,
      dialect.builtIn?.includes(own) && `${harness} has an agent of its own named ${own}.`,
      inert(dialect, prompt) !== prompt &&
        `${harness} takes \${…} in a prompt for a variable, so each is written with a backslash.`,
    ]),
  };
}

export function reviewNative({ fields, blocks }: Markdown, name: string): Review {
  const { withheld, caveats } = elsewhere(fields, NATIVE.id, name);
  const scoped = toolsIn(fields.tools).filter((entry) => partsOf(entry).tool === 'Bash' && partsOf(entry).scope);
  const ignored = Object.keys(fields).filter(
    (key) => /^(?:(?:dis)?allowed.?tools|readonly)$/i.test(key) && !NATIVE.fields.includes(key),
  );
  return {
    withheld,
    caveats: said([
      ...caveats,
      scoped.length > 0 && `${NATIVE.name} gives it the whole of Bash, and not only ${abridged(scoped)}.`,
      ignored.length > 0 &&
        `${NATIVE.name} ignores ${listed(ignored)} in a subagent: it goes by tools and disallowedTools.`,
      blocks.some(({ isBroken }) => isBroken) &&
        `Its frontmatter is not valid YAML, so ${NATIVE.name} gets a copy with the values quoted.`,
    ]),
  };
}
