// Whole processes, from start to exit.
import fs from 'node:fs';
import path from 'node:path';
import { count } from '../../../shared/text';
import { assertCopies } from '../support/corpus';
import { added, duration, interleaved, judged, median, notMeasured, spread, times } from '../support/figures';
import { HARNESSES } from '../support/home';
import { npmPeer, versionOf } from '../support/peers';
import { flush, timed } from '../support/processes';

const wallOf = (runs) => runs.map(({ ms }) => ms);

function rsyncFive(library, dir) {
  const roots = HARNESSES.map((id) => path.join(dir, id));
  const script = 'from=$1; shift; for to; do rsync -a --delete "$from/" "$to/" || exit; done';
  return { roots, run: () => timed(['sh', '-c', script, 'sh', library.folder, ...roots], dir) };
}

function againstRsync(measure, { ours, rsync }, goals) {
  const [mine, theirs] = [wallOf(ours), wallOf(rsync)];
  const value = median(mine) / median(theirs);
  return judged(measure, { ours: spread(mine), against: spread(theirs), value, format: times, ...goals });
}

/** Each run fills a new home. None is deleted until the row ends, since a deletion would slow the next run. */
function firstSync(stage, library) {
  return async (round) => {
    const home = stage.home(library);
    flush(home.dir);
    const result = await home.cli('sync');
    if (round === 0) {
      const { pending } = await home.json('status');
      if (pending > 0) throw new Error(`The first sync left ${count(pending, 'write')} undone.`);
      assertCopies(library.folder, await home.sync());
    }
    return result;
  };
}

export async function first(stage) {
  const library = stage.library(stage.skills);
  const measure = `First \`sync\` of ${count(library.names.length, 'skill')}, against \`rsync -a\` five times`;
  if (!versionOf('rsync')) return [notMeasured(measure, 'rsync is not installed')];
  const rsync = () => {
    const dir = stage.folder('rsync');
    flush(dir);
    return rsyncFive(library, dir).run();
  };
  const results = await interleaved(stage.rounds, { ours: firstSync(stage, library), rsync });
  return [againstRsync(measure, results, { must: 0.8, aim: 0.5 })];
}

export async function noChange(stage) {
  const library = stage.library(stage.skills);
  const measure = `No-change \`sync\` of ${count(library.names.length, 'skill')}, against \`rsync -a\` five times`;
  if (!versionOf('rsync')) return [notMeasured(measure, 'rsync is not installed')];
  const home = stage.home(library);
  const rsync = rsyncFive(library, stage.folder('rsync'));
  const roots = await home.sync();
  await rsync.run();
  assertCopies(library.folder, [...roots, ...rsync.roots]);
  const contenders = { ours: () => home.cli('sync'), rsync: rsync.run };
  await interleaved(1, contenders);
  flush(home.dir);
  return [againstRsync(measure, await interleaved(stage.rounds * 3, contenders), { must: 0.6, aim: 0.4 })];
}

const INSTALLERS = {
  skills: {
    label: 'skills add --copy',
    args: (from) => ['add', from, ...'-g -s * -y --copy -a claude-code codex windsurf roo kiro-cli'.split(' ')],
  },
  rulesync: {
    label: 'rulesync generate',
    args: (from) => [
      ...'generate -g -f skills -t claudecode,codexcli,cursor,copilot,cline --input-roots'.split(' '),
      path.dirname(from),
    ],
  },
};

export async function installers(stage) {
  const library = stage.library(stage.skills);
  const total = library.names.length;
  const peers = Object.keys(INSTALLERS).map((name) => ({ name, ...INSTALLERS[name], ...npmPeer(name, stage) }));
  const install = (peer) => async () => {
    const dir = stage.folder(peer.name);
    flush(dir);
    const result = await timed([...peer.command, ...peer.args(library.folder)], dir);
    const copies = fs.readdirSync(dir, { recursive: true }).filter((file) => path.basename(file) === 'SKILL.md').length;
    if (copies === 0) throw new Error(`${peer.label} installed nothing: ${result.stdout.slice(-600)}`);
    return { ...result, copies };
  };
  const contenders = Object.fromEntries(peers.filter((peer) => peer.command).map((peer) => [peer.name, install(peer)]));
  // They take up to a minute a run, and the gap is many times the noise.
  const rounds = Object.keys(contenders).length === 0 ? 0 : Math.ceil(stage.rounds / 3);
  const results = await interleaved(rounds, { ours: firstSync(stage, library), ...contenders });

  return peers.map(({ name, label, missing }) => {
    const measure = `First \`sync\` of ${count(total, 'skill')}, times faster than \`${label}\``;
    if (missing) return notMeasured(measure, missing);
    const [mine, theirs] = [wallOf(results.ours), wallOf(results[name])];
    const { copies } = results[name][0];
    const against = spread(theirs) + (copies === total * 5 ? '' : `, for ${copies} of ${total * 5} copies`);
    const value = median(theirs) / median(mine);
    return judged(measure, { ours: spread(mine), against, value, format: times, must: 10, aim: 20 });
  });
}

export async function status(stage) {
  const library = stage.library(Math.min(100, stage.skills));
  const home = stage.home(library);
  await home.sync();
  const contenders = { ours: () => home.cli('status'), node: () => timed([process.execPath, '-e', '0'], home.dir) };
  await interleaved(2, contenders);
  const results = await interleaved(stage.rounds * 7, contenders);
  const [mine, theirs] = [wallOf(results.ours), wallOf(results.node)];
  const value = median(mine) - median(theirs);
  const measure = `\`status\` at ${count(library.names.length, 'skill')}, against \`node -e 0\``;
  return [
    judged(measure, {
      ours: spread(mine),
      against: spread(theirs),
      value,
      format: added(duration),
      must: 150,
      aim: 80,
    }),
  ];
}
