import { logFile, readLog } from '../../disk/log';
import { HARNESSES } from '../../harnesses/registry';
import type { Handlers } from '../instance';
import { doctor } from './doctor';
import { eject } from './eject';

export const commands: Handlers<'system'> = {
  'system.log': async ({ places }, { lines = 200 }) => ({ path: logFile(places), entries: readLog(places, lines) }),
  'system.doctor': doctor,
  'system.eject': eject,
  async 'system.names'(engine, { of }) {
    const { index } = await engine.look();
    if (of === 'skills') return { names: [...index.skills.values()].map(({ name }) => ({ name })) };
    const harnesses = new Map([...HARNESSES, ...index.targets].map(({ id, name }) => [id, name]));
    return { names: [...harnesses].map(([name, about]) => ({ name, about })) };
  },
};
