// The three checks of real skills, each a whole process, against an earlier commit.
import { count } from '../../../shared/text';
import { interleaved, judged, median, notMeasured, spread, times } from '../support/figures';
import { flush } from '../support/processes';

const CHECKS = ['validate', 'lint', 'scan'];

const measureOf = (check, amount) => `\`${check}\` of ${count(amount, 'real skill')}, times faster than before`;

/** In a home with no config, as in CI. */
function checking(home, check, { folder, names }) {
  return async () => {
    const { ms, stdout } = await home.cli(check, folder, '--json');
    const { length } = JSON.parse(stdout).skills;
    if (length < names.length) throw new Error(`${check} saw ${count(length, 'skill')}, and not ${names.length}.`);
    return ms;
  };
}

export async function checks(stage) {
  const lacking = ['real', 'before'].find((option) => !stage[option]);
  if (lacking) return CHECKS.map((check) => notMeasured(measureOf(check, stage.skills), `no --${lacking}`));
  const library = stage.library(stage.skills);
  flush(library.folder);
  const lines = [];
  for (const check of CHECKS) {
    const { ours, before } = await interleaved(stage.rounds, {
      ours: checking(stage.home(), check, library),
      before: checking(stage.home(undefined, {}, stage.before), check, library),
    });
    const figures = { ours: spread(ours), against: spread(before), value: median(before) / median(ours) };
    lines.push(judged(measureOf(check, library.names.length), { ...figures, format: times, must: 2, aim: 4 }));
  }
  return lines;
}
