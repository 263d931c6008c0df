// Who reads each line of a file.
import { readsOrRuns } from './surroundings';

/**
 * Claude Code runs a `hook`, and reads a `tool` rule or runs an inline `command` of SKILL.md, with no model in between.
 * `code` is a script, or commands in a fence. An `example` is shown or copied: data, output, or code for the user's project.
 */
export type Zone = 'hook' | 'tool' | 'command' | 'prose' | 'code' | 'example';

/** Gives a line its zone. It must be called for each, in order. */
export type Zones = (line: string) => Zone;

const FENCE = /^[\s>]{0,12}(`{3,}|~{3,})\s*([\w!]*)/;
const SHELL = /^((ba|z|fi)?sh|shell|console|powershell|pwsh|ps1|cmd|bat)$/i;
const HEREDOC = /\b(?:cat|tee)\b[^<]{0,200}<<-?\s*["']?(\w+)/;

/** What a shell prints or writes from a here-document is a template. */
export function scriptZones(): Zones {
  let end: string | undefined;
  return (line) => {
    const zone = end === undefined ? 'code' : 'example';
    if (end === undefined) end = HEREDOC.exec(line)?.[1];
    else if (line.trim() === end) end = undefined;
    return zone;
  };
}

function fenceZones(language: string): Zones {
  if (language === '!') return () => 'command';
  const isShell = SHELL.test(language);
  if (!isShell && !/^(te?xt)?$/.test(language)) return () => 'example';
  const zoneOf = scriptZones();
  // With no language, a fence holds commands as often as output.
  const isCommand = (line: string): boolean =>
    isShell ? !/^\s*#/.test(line) : readsOrRuns(line) || /^\s*\.\.?\/|PLUGIN_ROOT|SKILL_DIR|\{baseDir\}|~\//.test(line);
  return (line) => (zoneOf(line) === 'code' && isCommand(line) ? 'code' : 'example');
}

export function markdownZones(): Zones {
  let frontmatter: 'ahead' | 'past' | Zone = 'ahead';
  let fence: { mark: string; zoneOf: Zones } | undefined;
  return (line) => {
    const isRule = /^\ufeff?---\s*$/.test(line);
    if (frontmatter === 'ahead') frontmatter = isRule ? 'example' : 'past';
    else if (isRule) frontmatter = 'past';
    if (frontmatter !== 'past') {
      const key = /^["']?([\w-]+)["']?\s*:/.exec(line)?.[1];
      if (key) frontmatter = key === 'hooks' ? 'hook' : key === 'allowed-tools' ? 'tool' : 'example';
      return frontmatter as Zone;
    }
    const [, mark, language = ''] = FENCE.exec(line) ?? [];
    if (mark && !fence) fence = { mark, zoneOf: fenceZones(language) };
    else if (fence && mark?.startsWith(fence.mark) && !language) fence = undefined;
    if (/\b(from |import |require\()["']\.\.?\//.test(line)) return 'example';
    return fence?.zoneOf(line) ?? (/(^|\s)!`/.test(line) ? 'command' : 'prose');
  };
}
