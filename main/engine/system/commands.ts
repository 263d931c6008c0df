import { logFile, readLog } from '../../disk/log';
import { HARNESSES } from '../../harnesses/registry';
import type { Keeper } from '../keeper';
import type { Handlers } from '../session';
import { doctor } from './doctor';
import { eject } from './eject';

export const commands: Handlers<'system', Keeper> = {
  'system.log': async ({ places }, { lines = 200 }) => ({ path: logFile(places), entries: readLog(places, lines) }),
  'system.doctor': doctor,
  'system.eject': eject,
  async 'system.names'(session, { of }) {
    const { world } = await session.look();
    if (of === 'skills') return { names: [...world.skills.values()].map(({ name }) => ({ name })) };
    const harnesses = new Map([...HARNESSES, ...world.targets].map(({ id, name }) => [id, name]));
    return { names: [...harnesses].map(([name, about]) => ({ name, about })) };
  },
};
