import * as z from 'zod/mini';
import { stringsIn } from '../../shared/collections';
import { OPENCLAW } from './executed/openclaw';
import { known } from './harness';
import type { Listing, Recipe } from './recipe';

const text = z.optional(z.string());
const flag = z.optional(z.boolean());
const named = { name: z.string(), description: text };
const OPENCLAW_BUNDLED = known(OPENCLAW.bundled)!.names;
const STUB_MODEL = 'skillkeep-stub';

function has(message: unknown, key: string, value: unknown): boolean {
  return (message as Record<string, unknown> | null)?.[key] === value;
}

function unescapeXml(escaped: string): string {
  const entities: Record<string, string> = { lt: '<', gt: '>', quot: '"', apos: "'", amp: '&' };
  return escaped.replace(/&(lt|gt|quot|apos|amp);/g, (_, name: string) => entities[name]!);
}

/** Undefined for a side request, such as for a title, which carries no tools and no catalog. */
function toolsOf(request: unknown): { name: string; description?: string }[] | undefined {
  const tools = z.array(z.object({ function: z.object(named) })).check(z.minLength(1));
  return z
    .object({ tools })
    .safeParse(request)
    .data?.tools.map((tool) => tool.function);
}

const claudeCode: Recipe = {
  kind: 'converse',
  program: 'claude',
  // Print mode skips the trust question, so hooks, MCP servers and the key helper are turned off.
  args: ({ config }) => [
    '-p',
    '--input-format',
    'stream-json',
    '--output-format',
    'stream-json',
    '--verbose',
    '--strict-mcp-config',
    '--settings',
    config,
  ],
  config: () => ({ disableAllHooks: true, apiKeyHelper: '' }),
  env: () => ({ CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
  hiddenBy: ['model-only', 'conditional'],
  messages: () => [{ type: 'control_request', request_id: '1', request: { subtype: 'initialize' } }],
  read(message) {
    if (!has(message, 'type', 'control_response')) return undefined;
    const commands = z.array(z.object({ ...named, descriptionEnding: text, builtin: flag }));
    const answer = z.object({ response: z.object({ response: z.object({ commands }) }) }).parse(message);
    return answer.response.response.commands.map(({ name, description, descriptionEnding, builtin }) => ({
      name,
      description: descriptionEnding ? description?.slice(0, -descriptionEnding.length) : description,
      builtin,
    }));
  },
};

const codex: Recipe = {
  kind: 'converse',
  program: 'codex',
  args: () => ['app-server'],
  messages: ({ dir }) => [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'skillkeep', version: '0' } } },
    { method: 'initialized' },
    { id: 2, method: 'skills/list', params: { cwds: [dir], forceReload: true } },
  ],
  read(message) {
    if (!has(message, 'id', 2)) return undefined;
    const skills = z.array(z.object({ ...named, path: z.string(), scope: text, enabled: z.boolean() }));
    const answer = z.object({ result: z.object({ data: z.tuple([z.object({ skills })]) }) }).parse(message);
    return answer.result.data[0].skills.map(({ scope, enabled, ...skill }) => ({
      ...skill,
      builtin: scope === 'system',
      disabled: !enabled,
    }));
  },
};

const copilot: Recipe = {
  kind: 'print',
  program: 'copilot',
  args: () => ['skill', 'list', '--json'],
  env: () => ({ COPILOT_AUTO_UPDATE: 'false' }),
  read: (output) =>
    z
      .array(z.object({ ...named, path: text, source: text, enabled: z.boolean() }))
      .parse(JSON.parse(output))
      .map(({ path, source, enabled, ...skill }) => ({
        ...skill,
        path: !path || path.endsWith('.md') ? path : `${path}/SKILL.md`,
        builtin: source === 'builtin',
        disabled: !enabled,
      })),
};

const gemini: Recipe = {
  kind: 'print',
  program: 'gemini',
  args: () => ['skills', 'list', '--all'],
  env: () => ({ GEMINI_CLI_NO_RELAUNCH: 'true' }),
  trust: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
  read(output) {
    if (!/Discovered Agent Skills|No skills discovered/.test(output)) throw new Error('Not a list of skills');
    const entry = /^(.*) \[(Enabled|Disabled)\](.*)\r?\n {2}Description: ([^]*?)\r?\n {2}Location: +(.*)$/gm;
    return [...output.matchAll(entry)].map(([, name = '', state, tags = '', description, path]) => ({
      name,
      description,
      path,
      builtin: tags.includes('Built-in'),
      disabled: state === 'Disabled',
    }));
  },
};

const opencode: Recipe = {
  kind: 'print',
  program: 'opencode',
  args: () => ['debug', 'skill', '--pure'],
  env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1' }),
  listsSwitchedOff: true,
  read: (output) =>
    z
      .array(z.object({ ...named, location: z.string() }))
      .parse(JSON.parse(output))
      .map(({ location, ...skill }) => ({ ...skill, path: location, builtin: /^<?built-?in>?$/.test(location) })),
};

const kilo: Recipe = {
  ...opencode,
  program: 'kilo',
  env: () => ({ KILO_DISABLE_MODELS_FETCH: '1', KILO_DISABLE_AUTOUPDATE: '1' }),
};

const qwen: Recipe = {
  kind: 'request',
  program: 'qwen',
  // Flags, since the user's settings can outrank variables. No provider of theirs has a model of this name.
  args: ({ stub }) => [
    '--auth-type',
    'openai',
    '--model',
    STUB_MODEL,
    '--openai-base-url',
    `${stub}/v1`,
    '--openai-api-key',
    'none',
    '--allowed-mcp-server-names',
    STUB_MODEL,
    '--chat-recording=false',
    '-p',
    'hi',
  ],
  config: () => ({ disableAllHooks: true }),
  env: ({ config }) => ({ QWEN_CODE_SYSTEM_DEFAULTS_PATH: config }),
  hiddenBy: ['manual-only', 'conditional'],
  read(request) {
    if (!toolsOf(request)) return undefined;
    const entry =
      /<skill>\n<name>\n(.*)\n<\/name>\n(?:<description>\n([^]*?)\n<\/description>\n)?(?:<location>\n(.*)\n<\/location>\n)?<\/skill>/g;
    return [...stringsIn(request).join('\n').matchAll(entry)].map(([, name = '', description = '', scope]) => ({
      name: unescapeXml(name),
      description: unescapeXml(description).replace(/ \((user|project|bundled|extension)\)$/, ''),
      builtin: scope === 'bundled',
    }));
  },
};

const cline: Recipe = {
  kind: 'print',
  program: 'cline',
  args: () => ['config', 'skills', '--json'],
  read: (output) => z.array(z.object({ ...named, path: text, disabled: flag })).parse(JSON.parse(output)),
};

const openclaw: Recipe = {
  kind: 'print',
  program: 'openclaw',
  args: () => ['skills', 'list', '--json'],
  read: (output) =>
    z
      .object({ skills: z.array(z.object({ ...named, source: z.string(), bundled: flag, disabled: flag })) })
      .parse(JSON.parse(output))
      .skills.map(({ source, bundled, ...skill }) => ({
        ...skill,
        // Its own plugins and the user's share one source.
        builtin:
          bundled ||
          source === 'openclaw-custodian' ||
          (source === 'openclaw-extra' && OPENCLAW_BUNDLED.includes(skill.name)),
      })),
};

const pi: Recipe = {
  kind: 'converse',
  program: 'pi',
  args: () => ['--mode', 'rpc', '--no-session', '--no-extensions'],
  env: () => ({ PI_OFFLINE: '1' }),
  messages: () => [{ type: 'get_commands' }],
  read(message) {
    if (!has(message, 'command', 'get_commands')) return undefined;
    const commands = z.array(z.object({ ...named, source: text, sourceInfo: z.optional(z.object({ path: text })) }));
    return z
      .object({ data: z.object({ commands }) })
      .parse(message)
      .data.commands.filter(({ source }) => source === 'skill')
      .map(({ name, description, sourceInfo }) => ({
        name: name.replace(/^skill:/, ''),
        description,
        path: sourceInfo?.path,
      }));
  },
};

const continueCli: Recipe = {
  kind: 'request',
  program: 'cn',
  args: ({ config }) => ['--config', config, '-p', 'hi'],
  config: ({ stub }) => ({
    name: STUB_MODEL,
    version: '1.0.0',
    schema: 'v1',
    models: [
      {
        name: STUB_MODEL,
        provider: 'openai',
        model: STUB_MODEL,
        apiBase: `${stub}/v1`,
        apiKey: 'none',
        capabilities: ['tool_use'],
      },
    ],
  }),
  read(request): Listing[] | undefined {
    const tools = toolsOf(request);
    if (!tools) return undefined;
    const listing = tools.find(({ name }) => /^skills?$/i.test(name))?.description ?? '';
    const entry = /\nname: (.*)\ndescription: ([^]*?)\n(?=,\nname: |$)/g;
    return [...listing.matchAll(entry)].map(([, name = '', description]) => ({ name, description }));
  },
};

/** By harness id. Each was run against the client version that the registry names. */
export const RECIPES: ReadonlyMap<string, Recipe> = new Map(
  Object.entries({
    'claude-code': claudeCode,
    codex,
    copilot,
    gemini,
    opencode,
    qwen,
    cline,
    openclaw,
    pi,
    continue: continueCli,
    kilo,
  }),
);
