import type { Handlers } from '../session';

export const commands: Handlers<'checks'> = {};
