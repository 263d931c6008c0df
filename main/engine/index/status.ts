import path from 'node:path';
import { getOrCreate } from '../../../shared/collections';
import { needsAttention } from '../../../shared/findings/finding';
import { KIND_IDS, KIND_WORDS, kindOf, kindsOn } from '../../../shared/kinds';
import type { HarnessStatus, Location, RootStatus, Status } from '../../../shared/status';
import { count, listed } from '../../../shared/text';
import { lastAction, summaryOf } from '../../disk/actions';
import { detectHarnesses } from '../../disk/detect';
import { installCheck } from '../../disk/installed';
import { harnessById, HARNESSES } from '../../harnesses/registry';
import { chooseRoots } from '../desired/placement';
import { dueSteps, type Index } from './index';
import type { Layout, Root, Target } from './layout';
import { type Counts, noSlots } from './reports';

/** By the real path of each root that holds slots, or is about to. */
function slotCounts({ reports }: Index): Map<string, Counts> {
  const filled = new Map([...reports.counts].filter(([, { link, mirror }]) => link + mirror > 0));
  for (const [, { due }] of reports.notable())
    for (const step of due) getOrCreate(filled, path.dirname(step.path), noSlots);
  return filled;
}

/** Where a first skill would go. */
function firstRoots(layout: Layout): Root[] {
  const enabled = layout.targets.filter((target) => target.enabled);
  const depthIn = (root: Root): number => Number(root.role === 'library');
  return chooseRoots(layout.areas[0]!, layout, enabled, () => 0, depthIn);
}

/** The method really in use, which for slots that were found may not be the root's. */
function usageOf(root: Root, counts = noSlots()): Omit<RootStatus, keyof Location> {
  const other = root.method === 'link' ? 'mirror' : 'link';
  return {
    method: counts[root.method] === 0 && counts[other] > 0 ? other : root.method,
    reason: counts[other] > 0 ? `${root.reason}; it has ${count(counts[other], other)}` : root.reason,
    skills: counts.link + counts.mirror,
  };
}

function rootsOf(index: Index): (target: Target) => RootStatus[] {
  const { layout, skills } = index;
  const filled = slotCounts(index);
  const first = filled.size > 0 ? [] : firstRoots(layout);
  return (target) =>
    layout.areas[0]!.roots.flatMap((root): RootStatus[] => {
      const fact = root.readers.find((reader) => reader.target === target)?.fact;
      if (!fact) return [];
      const at = { path: fact.path, from: fact.from };
      if (root.role === 'library') {
        const reason = 'it is the library, so nothing is written';
        return [{ ...at, method: 'library', reason, skills: skills.size }];
      }
      return filled.has(root.real) || first.includes(root) ? [{ ...at, ...usageOf(root, filled.get(root.real)) }] : [];
    });
}

function harnessesOf(index: Index): HarnessStatus[] {
  const { host } = index;
  const isInstalled = installCheck(host);
  const roots = rootsOf(index);
  const named = index.layout.targets.map((target): HarnessStatus => {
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
  const found = index.configText === undefined ? detectHarnesses(host) : HARNESSES.filter(isInstalled);
  const unlisted = found.filter((harness) => !named.some(({ id }) => id === harness.id));
  return [
    ...named,
    ...unlisted.map(({ id, name }) => ({ id, name, enabled: null, installed: true, custom: false, roots: [] })),
  ];
}

function verdictOf(
  { configured, paused, findings, dismissed, skills, pending, harnesses, kinds }: Omit<Status, 'verdict'>,
  { reports }: Index,
): string {
  const open = findings.filter(needsAttention).length;
  const enabled = harnesses.filter((harness) => harness.enabled).length;
  if (findings[0]?.kind === 'held')
    return `On hold: ${findings[0].title.replace(/^./, (first) => first.toLowerCase())}`;
  if (!configured) return 'Not set up yet';
  const attention = open > 0 ? `${count(open, 'finding')} ${open === 1 ? 'needs' : 'need'} attention` : undefined;
  if (paused) return attention ? `Paused; ${attention}` : 'Paused';
  if (attention) return attention;
  if (enabled === 0) return 'No harness is switched on';
  if (pending > 0) return `${count(pending, 'change')} waiting for a sync`;
  // Their findings have been dismissed.
  const differing = reports
    .notable()
    .filter(([, report]) => (report.summary ?? report.document) && report.disputes.length > 0).length;
  const items = kinds.reduce((sum, kind) => sum + kind.items, 0);
  const all = listed([
    ...(skills > 0 || items === 0 ? [count(skills, 'skill')] : []),
    ...kinds.flatMap(({ id, items: amount }) =>
      amount > 0 ? count(amount, KIND_WORDS[id].one, KIND_WORDS[id].many) : [],
    ),
  ]);
  if (differing > 0)
    return `${count(differing, items > 0 ? 'item' : 'skill')} of ${skills + items} ${differing === 1 ? 'differs' : 'differ'} in a harness`;
  const stillSo = dismissed.filter(needsAttention).length;
  if (stillSo > 0) return `${all} synced, with ${count(stillSo, 'dismissed finding')}`;
  return skills + items === 0
    ? 'The library has no skills yet'
    : `${all} in step across ${count(enabled, 'harness', 'harnesses')}`;
}

export function statusOf(index: Index, known: Pick<Status, 'findings' | 'dismissed' | 'daemon'>): Status {
  const { host, places, state, config, library } = index;
  const last = lastAction(places.state.path);
  const documents = index.reports.notable().flatMap(([key, { document }]) => (document ? key : []));
  const status = {
    configured: index.configText !== undefined || index.hold?.cause === 'config',
    paused: state.memory.paused,
    home: host.home,
    config: places.config,
    state: places.state,
    library: { path: library.path, from: library.from },
    skills: index.listing.skills.size,
    kinds: KIND_IDS.map((id) => ({
      id,
      on: kindsOn(config).includes(id),
      items: documents.filter((key) => kindOf(key) === id).length,
    })),
    pending: dueSteps(index).length,
    settings: {
      mode: config.mode ?? 'auto',
      onDrift: config.onDrift ?? 'ask',
      onNew: config.onNew ?? 'ask',
      notifications: config.notifications ?? true,
    },
    harnesses: harnessesOf(index),
    ...known,
    lastAction: last ? summaryOf(last) : null,
  };
  return { verdict: verdictOf(status, index), ...status };
}
