import type { Handlers } from '../session';

export const commands = {} as Handlers<'sources'>;
