/** Far above any public skill measured (1,359 files, 20 MB). Past one, a skill gets a finding and is left alone. */
export const LIMITS = {
  filesPerSkill: 20_000,
  bytesPerSkill: 256 * 2 ** 20,
  depth: 32,
  /** Local files have an allowance of their own. What is past it stays where it is, and the skill is still synced. */
  localFiles: 20_000,
  localBytes: 256 * 2 ** 20,
  /** Of a library skill's `.git`, for history. */
  gitFiles: 50_000,
  gitBytes: 256 * 2 ** 20,
  skillsPerLibrary: 50_000,
  /** The specification's own limit. */
  descriptionLength: 1024,
  frontmatterBytes: 64 * 2 ** 10,
  /** Of an instruction file or a subagent. Claude Code leaves a larger one out. */
  documentBytes: 4 * 2 ** 20,
  configBytes: 4 * 2 ** 20,
  historyBytes: 1024 * 2 ** 20,
};
