// The skills that each harness's plugins give it in every folder, so that the library need not give them again.
import path from 'node:path';
import { addTo, getOrCreate } from '../../shared/collections';
import { nameKey } from '../../shared/text';
import { realPath, unlessFailing } from './files';
import { type Account, HarnessFiles } from './harness-settings';
import type { Host } from './host';
import { findSkills, isSkillFolder } from './library';
import { UnreadableTree } from './listing';
import { installedPlugins } from './plugins';
import { scanTree } from './tree';

function skillsAt(place: string, depth: number): string[] {
  if (isSkillFolder(place)) return [place];
  const isReached = ({ group }: { group: string }): boolean => (group ? group.split('/').length : 0) < depth;
  return findSkills(place)
    .skills.filter(isReached)
    .map((skill) => skill.path);
}

export class PluginSkills {
  /** By a harness's id and a skill's key. */
  private readonly given = new Map<string, { plugin: string; folder: string }[]>();
  private readonly keys = new Set<string>();
  private readonly versions = new Map<string, string>();

  constructor(
    accounts: readonly Account[],
    private readonly host: Host,
  ) {
    const files = new HarnessFiles(host);
    for (const account of accounts.filter(({ enabled }) => enabled)) {
      const depth = account.roots.find(({ own }) => own)?.depth ?? 1;
      for (const { name: plugin, paths } of installedPlugins(files, account)) {
        for (const folder of paths.flatMap((place) => unlessFailing(() => skillsAt(place, depth)) ?? [])) {
          const key = nameKey(path.basename(folder));
          this.keys.add(key);
          addTo(this.given, `${account.id}/${key}`, { plugin, folder });
        }
      }
    }
  }

  /** Differs whenever the plugins do. */
  toJSON(): unknown {
    return [...this.given];
  }

  hasName(key: string): boolean {
    return this.keys.has(key);
  }

  /** The plugin that gives a harness exactly this skill. An edited copy is another skill. */
  giver(harness: string, skill: { key: string; real: string }, version: string | undefined): string | undefined {
    if (this.given.size === 0) return undefined;
    const isSame = ({ folder }: { folder: string }): boolean =>
      realPath(folder) === skill.real || getOrCreate(this.versions, folder, () => this.versionAt(folder)) === version;
    return this.given.get(`${harness}/${skill.key}`)?.find(isSame)?.plugin;
  }

  private versionAt(folder: string): string {
    try {
      return unlessFailing(() => scanTree(folder, this.host).version) ?? '';
    } catch (error) {
      if (error instanceof UnreadableTree) return '';
      throw error;
    }
  }
}
