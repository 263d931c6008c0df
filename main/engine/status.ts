import path from 'node:path';
import { type Finding, SEVERITIES } from '../../shared/findings/finding';
import { held, stateDamaged } from '../../shared/findings/library';
import { writeFailed } from '../../shared/findings/slots';
import type { HarnessStatus, RootStatus, Status, Step } from '../../shared/status';
import { byText, count } from '../../shared/text';
import { storedActions } from '../disk/actions';
import { detectHarnesses } from '../disk/detect';
import { installCheck } from '../disk/installed';
import { HARNESSES, harnessById } from '../harnesses/registry';
import { chooseRoots, wants } from './pass/placement';
import type { Failure, Picture, Workshop } from './pass/run';
import type { Target, World } from './world';

export function worldOf({ host, places, state }: Workshop, picture: Picture): World {
  const { layout, reports } = picture;
  const targets = new Map(layout.targets.map((target) => [target.id, target]));
  return {
    host,
    places,
    config: layout.config,
    paused: state.memory.paused,
    library: layout.library,
    skills: picture.library.skills,
    targets: layout.targets,
    wants: (skill, id) => targets.has(id) && wants(layout, skill, targets.get(id)!),
    summary: (key) => reports.get(key)?.summary,
    slots: (key) => reports.get(key)?.slots ?? [],
  };
}

/** The pass's own findings. */
export function findingsOf(
  { places, state }: Workshop,
  { hold, layout, library, reports, closed, troubles }: Picture,
): Finding[] {
  if (hold?.cause === 'config') return [held(hold, places.config.path)];
  const findings = [
    ...(hold ? [held(hold, layout.library.path)] : []),
    ...layout.findings,
    ...library.findings,
    ...closed.values(),
    ...troubles,
  ];
  if (state.memory.damagedAt) findings.push(stateDamaged(state.files[0], state.memory.damagedAt));
  const failures = new Map<string, Failure[]>();
  for (const report of reports.values()) {
    findings.push(...report.findings);
    for (const failure of report.failures)
      failures
        .set(failure.folder, failures.get(failure.folder) ?? [])
        .get(failure.folder)!
        .push(failure);
  }
  for (const [folder, all] of failures) {
    findings.push(writeFailed(folder, [...new Set(all.map(({ skill }) => skill))], all[0]!.reason, all[0]!.harnesses));
  }
  return findings;
}

/** A skill that cannot be read has one finding, and not one more for each effect of that in its slots. */
export function withoutEchoes(findings: Finding[], { library, reports }: Picture): Finding[] {
  const slots = new Set(
    [...library.frozen.keys()].flatMap((key) => reports.get(key)?.slots.map((slot) => slot.path) ?? []),
  );
  const isInOne = (file: string): boolean =>
    slots.has(file) || (path.dirname(file) !== file && isInOne(path.dirname(file)));
  return slots.size === 0 ? findings : findings.filter(({ paths }) => !paths.some(isInOne));
}

export function inOrder(findings: Finding[]): Finding[] {
  const rank = ({ severity, kind }: Finding): number => (kind === 'held' ? -1 : SEVERITIES.indexOf(severity));
  return findings.sort((a, b) => rank(a) - rank(b) || byText(a.skill ?? '', b.skill ?? '') || byText(a.id, b.id));
}

/** The writes that a sync would make. */
export function dueSteps({ reports, hold }: Picture): Step[] {
  return hold ? [] : [...reports.values()].flatMap(({ due }) => due);
}

function rootsOf({ layout, reports, library }: Picture): (target: Target) => RootStatus[] {
  const [area] = layout.areas;
  const filled = new Map<string, { link: number; mirror: number }>();
  for (const { slots, due } of reports.values()) {
    for (const slot of [...slots, ...due]) {
      const folder = path.dirname(slot.path);
      const counts = filled.set(folder, filled.get(folder) ?? { link: 0, mirror: 0 }).get(folder)!;
      if ('method' in slot) counts[slot.method]++;
    }
  }
  // With nothing placed yet, show where a first skill would go.
  const enabled = layout.targets.filter((target) => target.enabled);
  const first =
    filled.size > 0
      ? []
      : chooseRoots(
          area!,
          layout,
          enabled,
          () => 0,
          (root) => Number(root.role === 'library'),
        );
  return (target) =>
    area!.roots.flatMap((root): RootStatus[] => {
      const fact = root.readers.find((reader) => reader.target === target)?.fact;
      if (!fact || !(filled.has(root.real) || first.includes(root) || root.role === 'library')) return [];
      const at = { path: fact.path, from: fact.from };
      if (root.role === 'library')
        return [
          { ...at, method: 'library', reason: 'it is the library, so nothing is written', skills: library.skills.size },
        ];
      const counts = filled.get(root.real) ?? { link: 0, mirror: 0 };
      const other = root.method === 'link' ? 'mirror' : 'link';
      const reason = counts[other] > 0 ? `${root.reason}; it has ${count(counts[other], other)}` : root.reason;
      return [
        {
          ...at,
          method: counts[root.method] === 0 && counts[other] > 0 ? other : root.method,
          reason,
          skills: counts.link + counts.mirror,
        },
      ];
    });
}

function harnessesOf({ host }: Workshop, picture: Picture): HarnessStatus[] {
  const isInstalled = installCheck(host);
  const roots = rootsOf(picture);
  const listed = picture.layout.targets.map((target): HarnessStatus => {
    const { id, name, enabled, facts, settings } = target;
    return {
      id,
      name,
      enabled,
      installed: isInstalled(facts),
      custom: !harnessById(id),
      mode: settings.mode,
      roots: roots(target),
    };
  });
  // Before there is a config, these are the ones that `init` would switch on.
  const found = picture.configText === undefined ? detectHarnesses(host) : HARNESSES.filter(isInstalled);
  const unlisted = found.filter((harness) => !listed.some(({ id }) => id === harness.id));
  return [
    ...listed,
    ...unlisted.map(({ id, name }) => ({ id, name, enabled: null, installed: true, custom: false, roots: [] })),
  ];
}

function verdictOf({ configured, paused, findings, skills, pending, harnesses }: Omit<Status, 'verdict'>): string {
  const open = findings.filter(({ severity }) => severity !== 'info').length;
  const enabled = harnesses.filter((harness) => harness.enabled).length;
  if (findings[0]?.kind === 'held')
    return `On hold: ${findings[0].title.replace(/^./, (first) => first.toLowerCase())}`;
  if (!configured) return 'Not set up yet';
  const attention = open > 0 ? `${count(open, 'finding')} ${open === 1 ? 'needs' : 'need'} attention` : undefined;
  if (paused) return attention ? `Paused; ${attention}` : 'Paused';
  if (attention) return attention;
  if (enabled === 0) return 'No harness is switched on';
  if (pending > 0) return `${count(pending, 'change')} waiting for a sync`;
  return skills === 0
    ? 'The library has no skills yet'
    : `${count(skills, 'skill')} in step across ${count(enabled, 'harness', 'harnesses')}`;
}

export function statusOf(workshop: Workshop, picture: Picture, findings: Finding[], pending: number): Status {
  const { host, places, state } = workshop;
  const { config, library } = picture.layout;
  const last = storedActions(places.state.path).next().value;
  const status = {
    configured: picture.configText !== undefined || picture.hold?.cause === 'config',
    paused: state.memory.paused,
    home: host.home,
    config: places.config,
    state: places.state,
    library: { path: library.path, from: library.from },
    skills: picture.library.skills.size,
    pending,
    settings: {
      mode: config.mode ?? 'auto',
      onDrift: config.onDrift ?? 'ask',
      notifications: config.notifications ?? true,
    },
    harnesses: harnessesOf(workshop, picture),
    findings,
    lastAction: last ? { label: last.label, at: new Date(last.at).toISOString() } : null,
  };
  return { verdict: verdictOf(status), ...status };
}
