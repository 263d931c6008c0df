// Draws every icon in assets/. Needs `rsvg-convert` (Debian: librsvg2-bin, Homebrew: librsvg).
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { IconName } from '../main/desktop/menu';

const ASSETS = path.join(import.meta.dirname, '..', 'assets');

// On a grid of 16, with edges on whole pixels. The marks are holes, so one drawing also serves as a macOS template.
const KEEP = 'M1 1h3v2h2V1h4v2h2V1h3v4l-2 2v6l1 1v1H2v-1l1-1V7L1 5z';
const TICK = 'M4.4 9.6 5.7 8.3l1.5 1.5 3.2-3.2 1.3 1.3-4.5 4.5z';
const dot = (x: number, y: number, r: number): string =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0-${2 * r} 0z`;

/** Each colour has a contrast of at least 3 to 1 against both white and a dark panel (#2b2b2b). */
const TRAY: Record<IconName, { colour: string; shape: string }> = {
  'in-step': { colour: '#3f86ee', shape: KEEP + TICK },
  working: {
    colour: '#3f86ee',
    shape:
      'M1.1 7A7 7 0 0 1 12.9 3L15 1v6H9l2.2-2.2A4.5 4.5 0 0 0 3.6 7zM14.9 9A7 7 0 0 1 3.1 13L1 15V9h6l-2.2 2.2A4.5 4.5 0 0 0 12.4 9z',
  },
  attention: {
    colour: '#d9730d',
    shape: `M7 1.3a1.15 1.15 0 0 1 2 0l6.8 12a1.15 1.15 0 0 1-1 1.7H1.2a1.15 1.15 0 0 1-1-1.7zM7 5h2v5H7z${dot(8, 12.2, 1.2)}`,
  },
  paused: { colour: '#858585', shape: 'M3 2h4v12H3zM9 2h4v12H9z' },
};

// With the margin that macOS expects around an app's tile.
const APP = `<linearGradient id="sky" x2="0" y2="1"><stop stop-color="#4c93f7"/><stop offset="1" stop-color="#1f56c4"/></linearGradient>
<rect x="1.5" y="1.5" width="13" height="13" rx="2.9" fill="url(#sky)"/>
<path transform="translate(3.6 3.6) scale(.55)" fill="#fff" fill-rule="evenodd" d="${KEEP + TICK}"/>`;

function draw(file: string, size: number, content: string): void {
  const input = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16">${content}</svg>`;
  const target = path.join(ASSETS, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(target, execFileSync('rsvg-convert', ['-w', `${size}`, '-h', `${size}`], { input }));
}

for (const [name, { colour, shape }] of Object.entries(TRAY)) {
  const filled = (fill: string): string => `<path fill="${fill}" fill-rule="evenodd" d="${shape}"/>`;
  draw(`tray/${name}.png`, 64, filled(colour));
  draw(`tray/${name}Template.png`, 16, filled('#000'));
  draw(`tray/${name}Template@2x.png`, 32, filled('#000'));
}
for (const size of [16, 32, 48, 64, 128, 256, 512, 1024]) draw(`icons/${size}x${size}.png`, size, APP);
