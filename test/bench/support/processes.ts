import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import readline from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { offline } from '../../desktop/support/launch';

const running = new Set();
process.on('exit', () => {
  for (const child of running) signalGroup(child, 'SIGKILL');
});

function signalGroup(child, signal) {
  try {
    process.kill(-child.pid, signal);
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

/** Nothing else is inherited: not a harness's variable, and not NODE_EXTRA_CA_CERTS, which slows Node's start. */
export function cleanEnv(home) {
  return { HOME: home, PATH: process.env.PATH, LANG: 'C.UTF-8', DO_NOT_TRACK: '1', GIT_CONFIG_NOSYSTEM: '1' };
}

export const canGoOffline = () => offline([]).length > 0;

function start(command, home, extraPipes = []) {
  const [program, ...args] = offline(command);
  const stdio = ['ignore', 'pipe', 'pipe', ...extraPipes];
  const child = spawn(program, args, { cwd: home, env: cleanEnv(home), stdio, detached: true });
  running.add(child);
  return child.on('exit', () => running.delete(child));
}

// The clock runs inside the network namespace, so that making one is not counted.
const STOPWATCH =
  'from=$EPOCHREALTIME; /usr/bin/time -q -f %M "$@"; code=$?; echo $from $EPOCHREALTIME >&3; exit $code';

/** Runs a whole process, and gives its wall time and peak memory. */
export async function timed(command, home, { codes = [0], limitSeconds = 900 } = {}) {
  const child = start(['bash', '--norc', '-c', STOPWATCH, 'bash', ...command], home, ['pipe']);
  const limit = setTimeout(() => signalGroup(child, 'SIGKILL'), limitSeconds * 1000);
  const [[code], stdout, stderr, clock] = await Promise.all([once(child, 'exit'), ...child.stdio.slice(1).map(text)]);
  clearTimeout(limit);
  if (!codes.includes(code)) {
    const ending = code === null ? `was stopped after ${limitSeconds} s` : `ended with ${code}`;
    throw new Error(`${command.join(' ')} ${ending}: ${stderr.slice(-600)}${stdout.slice(-600)}`);
  }
  const [from, to] = clock.split(' ').map(Number);
  return { ms: (to - from) * 1000, mb: Number(/(\d+)\n$/.exec(stderr)[1]) / 1024, stdout };
}

/** A process that stays up. `lines` holds what it printed, with the time of each line. */
export function resident(command, home) {
  const child = start(command, home);
  const ended = once(child, 'exit');
  const lines = [];
  let errors = '';
  readline.createInterface(child.stdout).on('line', (line) => lines.push({ line, at: performance.now() }));
  child.stderr.on('data', (chunk) => (errors += chunk));
  return {
    pid: child.pid,
    lines,
    /** Resolves with the first truthy result. */
    async until(what, probe, { seconds = 60, everyMs = 20 } = {}) {
      for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(everyMs)) {
        const value = probe();
        if (value) return value;
        if (!running.has(child)) throw new Error(`${command.join(' ')} ended before ${what}: ${errors.slice(-600)}`);
      }
      throw new Error(`Waited ${seconds} s for ${what}. ${errors.slice(-600)}`);
    },
    async stop() {
      if (running.has(child)) signalGroup(child, 'SIGTERM');
      const impatience = setTimeout(() => signalGroup(child, 'SIGKILL'), 10_000);
      await ended;
      clearTimeout(impatience);
    },
  };
}

/** Writes out dirty pages, so that one contender does not pay for the one before it. */
export function flush(folder) {
  execFileSync('sync', ['-f', folder]);
}

const proc = (pid, file) => fs.readFileSync(`/proc/${pid}/${file}`, 'utf8');
const field = (pid, file, name) => Number(new RegExp(`^${name}:\\s+(\\d+)`, 'm').exec(proc(pid, file))[1]);

export const rssOf = (pid) => field(pid, 'status', 'VmRSS') / 1024;
export const peakRssOf = (pid) => field(pid, 'status', 'VmHWM') / 1024;
export const bytesReadBy = (pid) => field(pid, 'io', 'rchar');
export const bytesWrittenBy = (pid) => field(pid, 'io', 'write_bytes');
export const descriptorsOf = (pid) => fs.readdirSync(`/proc/${pid}/fd`).length;

/** User and system time, with that of its finished children. The kernel counts in hundredths of a second. */
export function cpuSecondsOf(pid) {
  const ticks = proc(pid, 'stat').split(') ').at(-1).split(' ').slice(11, 15);
  return ticks.reduce((sum, value) => sum + Number(value), 0) / 100;
}

/** A descriptor or a thread may go between the listing and the reading. */
function readEach(pid, folder, file = '') {
  return fs.readdirSync(`/proc/${pid}/${folder}`).flatMap((name) => {
    try {
      return [proc(pid, `${folder}/${name}${file}`)];
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
      return [];
    }
  });
}

/** The inode of each inotify watch. */
export function watchesOf(pid) {
  const watches = readEach(pid, 'fdinfo').flatMap((info) => [...info.matchAll(/^inotify wd:\S+ ino:(\S+)/gm)]);
  return watches.map(([, inode]) => Number.parseInt(inode, 16));
}

/** Of a process and all that it started. */
export function pssOf(pid) {
  const children = readEach(pid, 'task', '/children').join(' ').split(' ').filter(Boolean);
  return children.reduce((sum, child) => sum + pssOf(child), field(pid, 'smaps_rollup', 'Pss') / 1024);
}
