import { createHash } from 'node:crypto';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../../package.json';
import type { CheckFinding, Report } from '../../../shared/commands/checks';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const;

/** Code scanning places a result only by a path within the checkout, which is where CI runs the command. */
function locationOf(file: string, base: string): { uri: string; uriBaseId?: string } {
  const parts = path.relative(base, file).split(path.sep);
  if (parts[0] === '..' || path.isAbsolute(parts.join(path.sep))) return { uri: pathToFileURL(file).href };
  return { uri: parts.map(encodeURIComponent).join('/') || '.', uriBaseId: 'SRCROOT' };
}

/** SARIF reads square brackets as a link, and skill text must stay text. */
function plain(text: string): { text: string } {
  return { text: text.replace(/[\\[\]]/g, '\\$&') };
}

export function sarifOf({ findings, skills, skipped }: Report, base: string): object {
  const rules = [...new Map(findings.map((finding) => [finding.kind, finding])).values()];
  const seen = new Map<string, number>();
  const resultOf = ({
    kind,
    severity,
    reason,
    fix,
    paths: [file = ''],
    line,
    excerpt,
    skill,
    harnesses,
  }: CheckFinding): object => {
    const artifactLocation = locationOf(file, base);
    // Without the line's number, so that an alert survives edits above it.
    const print = createHash('sha256')
      .update([kind, artifactLocation.uri, excerpt].join('\0'))
      .digest('hex')
      .slice(0, 24);
    seen.set(print, (seen.get(print) ?? 0) + 1);
    return {
      ruleId: kind,
      ruleIndex: rules.findIndex((rule) => rule.kind === kind),
      level: LEVELS[severity],
      message: plain(`${reason} ${fix}`),
      locations: [{ physicalLocation: { artifactLocation, region: { startLine: line } } }],
      partialFingerprints: { 'skillkeep/v1': `${print}:${seen.get(print)}` },
      properties: { skill, harnesses },
    };
  };
  const notices = skipped.map((entry) => ({
    level: 'note',
    message: plain(`Not read: ${entry.reason}.`),
    locations: [{ physicalLocation: { artifactLocation: locationOf(entry.path, base) } }],
  }));
  const driver = {
    name: 'Skillkeep',
    version: manifest.version,
    rules: rules.map(({ kind, title, check }) => ({
      id: kind,
      shortDescription: { text: title },
      properties: { tags: check === 'scan' ? ['scan', 'security'] : [check] },
    })),
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver },
        originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(path.join(base, path.sep)).href } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: notices }],
        results: findings.map(resultOf),
        properties: { skills },
      },
    ],
  };
}
