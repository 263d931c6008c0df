import fs from 'node:fs';
import { harnessPage } from './harness-page';

fs.writeFileSync(new URL('../docs/harnesses.md', import.meta.url), harnessPage());
