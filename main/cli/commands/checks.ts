import type { Parent } from '../command';

export function register(_program: Parent): void {}
