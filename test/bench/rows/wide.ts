// Every command and window action, at every size and in both modes.
import { count } from '../../../shared/text';
import { duration, markdown, median, megabytes, times } from '../support/figures';
import { PROJECTS, runTour } from '../support/tour';

/** Ten times the input may cost twelve times as much. */
const SLACK = 1.2;

/** The worst step from one size to the next, as a share of what that step allows. */
function worstGrowth(runs, command, key) {
  const steps = runs.slice(1).flatMap((run, index) => {
    const [before, after] = [runs[index].figures.get(command)?.[key], run.figures.get(command)?.[key]];
    const allowed = SLACK * Math.max(run.skills / runs[index].skills, run.weight / runs[index].weight);
    return before && after ? [{ growth: after / before, share: after / before / allowed }] : [];
  });
  return steps.sort((a, b) => b.share - a.share)[0];
}

function tableOf(mode, runs) {
  const commands = [...new Set(runs.flatMap(({ figures }) => [...figures.keys()]))];
  const failures = [];
  const rows = commands.map((command) => {
    const cells = runs.map(({ skills, figures }) => {
      const { ms, mb, error } = figures.get(command) ?? {};
      if (error) failures.push(`${command}, ${mode} mode, ${count(skills, 'skill')}: ${error}`);
      return error ? '**failed**' : ms === undefined ? '' : duration(ms) + (mb ? `, ${megabytes(mb)}` : '');
    });
    const growths = ['ms', 'mb'].map((key) => {
      const worst = worstGrowth(runs, command, key);
      if (worst?.share > 1)
        failures.push(
          `${command}, ${mode} mode: ${key === 'ms' ? 'time' : 'memory'} grew ${times(worst.growth)} in one step`,
        );
      return !worst ? '' : worst.share > 1 ? `**${times(worst.growth)}**` : times(worst.growth);
    });
    return [command, ...cells, ...growths];
  });
  const head = ['Command', ...runs.map(({ skills }) => count(skills, 'skill')), 'Worst step in time', 'In memory'];
  const title = `### Time and peak memory in ${mode} mode, with ${PROJECTS} projects`;
  const text = [title, markdown(head, rows), failures.map((failure) => `- ${failure}`).join('\n')].join('\n\n');
  return { text: text.trimEnd(), failed: failures.length > 0 };
}

export async function wide(stage) {
  const available = stage.real?.length;
  const sizes = stage.sizes ?? (available ? [Math.ceil(available / 10), available] : [10, 100, 1000, 10_000]);
  const tables = [];
  for (const mode of stage.modes) {
    const runs = [];
    for (const size of sizes) {
      stage.log(`wide: ${mode} mode, ${count(size, 'skill')}`);
      const figures = new Map();
      const isWanted = (name) => !stage.commands || stage.commands.some((start) => name.startsWith(start));
      /** A step that changes nothing is `repeatable`: it is skipped unless asked for, and run thrice if it is quick. */
      const measure = async (name, step, repeatable = false) => {
        if (repeatable && !isWanted(name)) return undefined;
        try {
          const all = [await step()];
          if (!all[0]) return undefined;
          while (repeatable && all[0].ms < 300 && all.length < 3) all.push(await step());
          if (isWanted(name)) figures.set(name, { ms: median(all.map(({ ms }) => ms)), mb: all[0].mb });
          return all[0];
        } catch (error) {
          figures.set(name, { error: error.message.replace(/\s+/g, ' ').slice(0, 500) });
          return undefined;
        }
      };
      const inner = stage.fresh();
      runs.push({ ...(await runTour(inner, size, mode, measure).finally(inner.close)), figures });
    }
    tables.push(tableOf(mode, runs));
  }
  return tables;
}
