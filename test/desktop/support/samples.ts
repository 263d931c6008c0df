import { finding } from '../../../shared/findings/finding';

export function drift(skill) {
  const choices = { adopt: 'Adopt the edit', 'keep-library': 'Keep the library’s' };
  const text = { title: `${skill} was edited`, message: 'Choose one.' };
  return finding({
    kind: 'drift',
    severity: 'error',
    skill,
    harnesses: [],
    paths: [],
    comparable: true,
    choices,
    ...text,
  });
}

export function status(change = {}) {
  const library = { path: '/library' };
  return { configured: true, paused: false, verdict: 'In step', library, harnesses: [], findings: [], ...change };
}
