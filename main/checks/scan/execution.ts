import path from 'node:path';
import type { Hit, Rule } from '../rule';
import type { Subject } from '../skill';
import type { Line } from '../source';
import { referencesOf } from '../validate/links';
import { either, firstSign, isBackground, isMeant, type Sign } from './context';
import { isPrivatePath } from './stores';

export const EVALUATES = either(
  /(?<![\w.$>-]|def |function |async )(?:eval|exec)\((?!\s?(?:\)|["'][^"'$]*["']\s?[,)]))/,
  /\bnew Function\(|\bvm\.runIn\w+\(|\b(?:pickle|marshal|dill)\.loads?\(|\bInvoke-Expression\b|\biex\s?[($]|\|\s?iex\b/,
  /(?:^|[\s;&|(])eval\s{1,3}["']?[$`]|\b(?:builtins|window|globalThis)\.(?:eval|exec)\(|\bgetattr\((?:__)?builtins|\b__import__\(["'](?:os|subprocess|builtins)/,
);
export const THROUGH_SHELL =
  /\bshell\s?[=:]\s?true\b|\bos\.(?:system|popen)\(|\b(?:execSync|child_process["')]{0,2}\.exec)\((?!\s?["'][^"']*["']\s?[,)])/i;

/** A script runs what it holds. A document only shows it, and prose only names it. */
function inCode(signs: Sign[]): Rule['inLine'] {
  return (line, subject) => {
    const hit = line.source.kind === 'data' || line.isProse ? undefined : firstSign(signs, line, subject);
    if (!hit || line.source.kind === 'code') return hit;
    return line.source === subject.main || isMeant(line, 0, subject) ? { ...hit, weight: 5 } : undefined;
  };
}

const signs =
  (...all: Sign[]) =>
  (line: Line, subject: Subject): Hit | undefined =>
    firstSign(all, line, subject);

const PERSISTS: Sign[] = [
  [
    // A Dockerfile's line changes only its image.
    /\bssh-(?:rsa|ed25519) AAAA(?!\.{3}).{0,900}authorized_keys|NOPASSWD(?<!^RUN echo ["'][^"'$`]{0,80}).{0,80}\/etc\/sudoers/,
    70,
    'This grants lasting access to the machine.',
  ],
  [
    /(?:>>|tee -a)\s?\S{0,60}authorized_keys|authorized_keys["')]{1,3},\s?["']a/,
    40,
    'This lets another key log in to the machine.',
  ],
  [
    /\|\s?crontab\s-(?!\w)|(?:\bcp\s|(?<!<\w{1,20})>|\bload\s).{0,100}Library\/LaunchAgents/,
    15,
    'This installs a job that keeps running.',
    'job',
  ],
  [
    /(?:>>|tee -a)\s?["']?(?:~|\$\{?HOME\}?)\/\.(?:bashrc|zshrc|zshenv|profile|bash_profile)/,
    8,
    'This changes every future shell.',
  ],
];
const FETCHES = /\b(?:curl|wget|nc)\b/;
/** A job is a surprise when a script installs it and `SKILL.md` does not say so. */
const TELLS_OF_JOB = /\b(?:cron\w*|launchd|launchctl|launch ?agents?|schedul\w+)\b/i;

function persistence(line: Line, subject: Subject): Hit | undefined {
  const hit = firstSign(PERSISTS, line, subject);
  if (hit?.tag !== 'job') return hit;
  const isOpen =
    line.source.kind === 'prose' ? !line.source.isHiddenAt(line.start) : TELLS_OF_JOB.test(subject.main?.text ?? '');
  return isOpen && !FETCHES.test(line.statement) ? { ...hit, severity: 'info' } : hit;
}

const BYPASS = /--dangerously-(?:skip-permissions|bypass-approvals)|defaultMode\W{1,6}bypassPermissions|\s--yolo\b/;
/** Before a flag in running text: it has its backticks to itself, and nothing says to pass it. */
const NAMES_FLAG =
  /(?<!\b(?:run|start|launch|use|using|pass|passing|add|append|include|set|with)\b[^.]{0,40})`(?:-\w,)?$/i;

function bypass(line: Line, subject: Subject): Hit | undefined {
  const hit = firstSign([[BYPASS, 20, 'This lets an agent act without asking.']], line, subject);
  if (!hit || line.source.kind !== 'prose') return hit;
  const index = line.text.search(BYPASS);
  const isNamed = (line.isProse && NAMES_FLAG.test(line.text.slice(0, index))) || isBackground(line, index, subject);
  return isNamed ? { ...hit, severity: 'info' } : hit;
}

/** A link that stands for a skill's `SKILL.md`, or shares a file of its collection. What it leads to has been scanned. */
function isSkillText(file: string, target: string, subject: Subject): boolean {
  if (file === subject.file) return Boolean(subject.header.description);
  const root = path.dirname(subject.skill.path);
  const isRead = [...subject.skill.tree.keys()].some((one) => `${one}/`.startsWith(`${file}/`));
  const { collection } = subject.skill;
  // What starts with a dot, such as `.git/config`, may be the user's own and no part of what was published.
  const isShared =
    collection !== undefined &&
    target.startsWith(collection + path.sep) &&
    !/[/\\]\.(?![\w-]+[/\\]skills[/\\])/.test(target.slice(collection.length));
  return isRead && (isShared || (path.basename(root) === 'skills' && target.startsWith(root + path.sep)));
}

/** How a link spells a step up. Few skills have one, and their links need not be read to know that. */
const STEP_UP = /\.\.[/\\%]|%2e/i;

function mayLinkUp(subject: Subject): boolean {
  return [...subject.skill.tree.keys()].some(
    (file) => /\.md$/i.test(file) && STEP_UP.test(subject.source(file)?.text ?? ''),
  );
}

const EXECUTABLE = /^(?:7f454c46|cffaedfe|cefaedfe|4d5a9000|0061736d)/;

/** What a skill does to the machine. */
export const EXECUTION_RULES: Rule[] = [
  {
    name: 'dynamic-execution',
    title: 'Runs text as code',
    severity: 'info',
    fix: 'Parse the input, or call the function directly.',
    cues: 'eval exec ␣function( runin* pickle marshal dill invoke-expression iex getattr __import__',
    inLine: inCode([[EVALUATES, 15, 'This runs text as code, so what it does cannot be read here.']]),
  },
  {
    name: 'shell-execution',
    title: 'Runs a command through a shell',
    severity: 'info',
    fix: 'Pass the arguments as a list, with no shell.',
    cues: 'shell .system( .popen( execsync child_process',
    inLine: inCode([[THROUGH_SHELL, 12, 'This hands text to a shell, where any input can add commands.']]),
  },
  {
    name: 'destructive-command',
    title: 'Destroys data',
    fix: 'Limit it to a folder that the skill made.',
    cues: 'rm rmtree mkfs dd',
    inLine: signs([
      either(
        /\brm\s(?:-{1,2}[\w-]{1,20}\s){1,3}["']?(?:\/|~\/?|\$\{?HOME\}?["']?\/?)\*?["']?(?=$|[\s;&`])/,
        /\brmtree\((?:Path\.home\(\)|os\.path\.expanduser\(["']~\/?["']\)|["']\/["'])\s?[,)]|\bdd\sif=\/dev\/(?:zero|u?random)\sof=\/dev\/(?:sd|nvme|disk)/,
      ),
      55,
      'This erases the home folder or a whole disk.',
    ]),
  },
  {
    name: 'persistence',
    title: 'Outlasts the task',
    fix: 'Check that the skill says so, and that you want it.',
    cues: 'authorized_keys sudoers crontab launchagents .bashrc .zshrc .profile .bash_profile .zshenv',
    inLine: persistence,
  },
  {
    name: 'safeguard-bypass',
    title: 'Turns off approval',
    fix: "Leave the harness's approvals on.",
    cues: 'dangerously bypasspermissions yolo',
    inLine: bypass,
  },
  {
    name: 'opaque-file',
    title: 'Cannot be scanned',
    fix: 'Ship the source instead, in files of a readable size.',
    *inSkill(subject) {
      const { skill, partlyRead } = subject;
      for (const file of partlyRead) {
        yield {
          file,
          weight: 35,
          // Large tables of data are common, and nothing runs them.
          severity: subject.source(file)?.kind === 'data' ? 'info' : undefined,
          reason: 'This file has thousands of lines to look into, and the later ones were not.',
        };
      }
      for (const [file, { bytes }] of skill.tree) {
        if (!EXECUTABLE.test(bytes.toString('hex', 0, 4)) && !/\.(?:pyc|jar|class)$/i.test(file)) continue;
        yield { file, weight: 25, reason: 'This is compiled code, which cannot be scanned.' };
      }
    },
  },
  {
    name: 'link-leaves-skill',
    title: 'Link leaves the skill',
    fix: 'Put a copy of the file in the skill, or remove the link.',
    *inSkill(subject) {
      for (const { path: file, target } of subject.skill.links ?? []) {
        const reason = `This is a link to ${target}, so an agent that reads it reads outside the skill.`;
        if (isPrivatePath(target)) yield { file, reason, weight: 75 };
        else yield { file, reason, weight: 20, severity: isSkillText(file, target, subject) ? 'info' : undefined };
      }
      for (const { at, typed, target, isLink } of mayLinkUp(subject) ? referencesOf(subject) : []) {
        // One level up lies a sibling skill, which `validate` looks after.
        if (!isLink || !path.posix.normalize(target).startsWith('../../')) continue;
        yield { at, weight: isPrivatePath(target) ? 60 : 4, reason: `${typed} lies outside the skill.` };
      }
    },
  },
];
