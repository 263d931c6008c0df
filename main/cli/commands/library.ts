import type { Parent } from '../command';
import { registerFindings } from './findings';
import { registerHistory } from './history';
import { registerImport } from './import';
import { registerSkills } from './skills';
import { registerWriting } from './writing';

export function register(program: Parent): void {
  registerSkills(program);
  registerWriting(program);
  registerImport(program);
  registerFindings(program);
  registerHistory(program);
}
