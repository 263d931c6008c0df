#!/usr/bin/env node
import module from 'node:module';

// Node 22.8 and later. It only helps files that are loaded afterwards, so this one stays tiny.
module.enableCompileCache?.();

void import('./main').then(async ({ main }) => {
  process.exitCode = await main(process.argv.slice(2));
});
