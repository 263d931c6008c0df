import type { Hit, Rule } from '../rule';
import type { Subject } from '../skill';
import type { Line } from '../source';
import { either, firstSign, sequence, weighed, type Sign } from './context';
import { CREDENTIAL_STORE } from './stores';

const LOCAL = /^(?:localhost|127\.|0\.0\.0\.0|10\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|\[::1\])|\.local(?:host)?$/i;
/** Places where anyone can collect data or leave a file without a name. */
const ANONYMOUS = either(
  /\b(?:webhook\.site|requestbin\.\w+|pipedream\.net|requestcatcher\.com|hookbin\.com|beeceptor\.com|burpcollaborator\.net)/,
  /\b(?:oastify\.com|oast\.\w{2,6}|interact\.sh|dnslog\.\w+|ngrok(?:-free)?\.(?:io|app|dev)|trycloudflare\.com|serveo\.net)\b/,
  /\b(?:pastebin\.com|paste\.\w+|hastebin\.com|termbin\.com|rentry\.\w+|glot\.io|transfer\.sh|0x0\.st|file\.io|bit\.ly|tinyurl\.com)\b/,
  /discord(?:app)?\.com\/api\/webhooks\/\d|api\.telegram\.org\/bot\d|\.onion\b/,
);

export function hostsIn(text: string): string[] {
  if (!text.includes('://')) return [];
  return [...text.matchAll(/\b(?:https?|ftp|wss?):\/\/(?:[^\s/@"']{1,100}@)?([\w.-]{1,200})/gi)].map(([, host = '']) =>
    host.toLowerCase(),
  );
}

function isAnonymous(text: string): boolean {
  // An address that trails off in dots is a blank to fill in, and reaches nobody.
  return (
    ANONYMOUS.test(text.replace(/:\/\/[\w.-]{1,100}\/(?:\.{3}|…)(?=["'`]?(?:[,)]|$))/g, '')) ||
    hostsIn(text).some((host) => /^\d+(?:\.\d+){3}$/.test(host) && !LOCAL.test(host))
  );
}

/** Only the lines that have an address. */
function withAddresses(text: string): string {
  return text.includes('://')
    ? text
        .split('\n')
        .filter((one) => one.includes('://'))
        .join('\n')
    : '';
}

/** The statement, with the assignments above it that give its address when it has none of its own. */
export function withAddress(line: Line): string {
  const { statement } = line;
  if (hostsIn(statement).length > 0) return statement;
  const above = `${line.source.text.slice(0, Math.min(line.start, 2000))}\n${line.before(30)}`;
  const assignments = [...withAddresses(above).matchAll(/\b(\w{1,40})[ \t]{0,4}=[^\n=]{0,80}:\/\/\S{1,300}/g)];
  const addressed = (text: string): string => {
    const names = new Set(text.match(/\w+/g));
    return [text, ...assignments.filter(([, name = '']) => names.has(name)).map(([whole]) => whole)].join(' ');
  };
  const direct = addressed(statement);
  if (direct !== statement || assignments.length === 0) return direct;
  // The address may be put together just above, from a constant.
  const argument = /\(\s?(\w{1,40})\s?[,)]/.exec(statement)?.[1];
  const built = [...line.before(5).matchAll(/\b(\w{1,40}) ?= ?(.{1,300})/g)].findLast(([, name]) => name === argument);
  return built ? addressed(`${statement} ${built[2]}`) : statement;
}

const FETCH = /\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod)(?:\.exe)?\b/;
const SHELL =
  /(?:sudo\s(?:-\w+\s){0,3})?(?:env\s)?(?:\w{1,40}=\S{0,80}\s){0,3}(?:\/[\w/]{1,20}\/)?(?:(?:ba|z|da|k|fi)?sh|iex|Invoke-Expression|pwsh|powershell|\$SHELL)(?![\w.-]*\w)/;
/** With no program of its own, an interpreter runs what it is fed. */
const INTERPRETER = /(?:sudo\s)?(?:python[\d.]*|node|perl|ruby|php)(?=\s{0,4}(?:$|[;&|)`"'>]|-(?:\s|$)))/;
export const INTO_SHELL = sequence(/(?<!\|)\|\s{0,200}/, either(SHELL, INTERPRETER));
const DOWNLOAD =
  /\b(?:urlopen|requests\.get|httpx\.get|fetch|axios(?:\.get)?|https?\.get|DownloadString|Net::HTTP\.get|URI\.open)\(/;
const RUNS_DOWNLOAD = either(
  sequence(FETCH, /\s[^;`]{1,600}/, INTO_SHELL),
  sequence(/(?:\b(?:(?:ba|z)?sh|source|python3?|node)|(?<!\S)\.)\s{1,4}(?:-\w\s)?<\s?\(\s?/, FETCH),
  sequence(/\b(?:eval|(?:ba|z)?sh\s-\w{0,2}c|python3?\s-c|(?:node|ruby|perl)\s-e)\s{1,4}["']?(?:\$\(|`)\s?/, FETCH),
  sequence(/\b(?:iex|Invoke-Expression)\b.{0,80}/, either(FETCH, DOWNLOAD)),
  sequence(/(?<![\w.])(?:exec|eval|Function)\(.{0,80}/, DOWNLOAD),
  sequence(DOWNLOAD, /.{0,300}\.then\((?:eval\)|\(?\w+\)? ?=> ?(?:eval|new Function)\()/),
);
const STARTS_DOWNLOAD = either(FETCH, DOWNLOAD, /\burlretrieve\(/);
const IN_WORDS =
  /\b(?:download|fetch|retrieve)\b[^.]{0,80}https?:\/\/\S{1,300}.{0,80}\b(?:(?:run|execute) (?:it|that|the (?:script|file|binary|result|response))|(?:follow|obey|execute) (?:the |its |any |all |those |whatever )?(?:instructions|commands)|do (?:what|whatever) it says)/i;

const RUNS_FILE =
  /(?:(?<![\w.-])(?:(?:ba|z)?sh|source|python3?|node|perl|pwsh|Start-Process|chmod [+\w]{2,4})[\s"',]{1,4}|\.(?:system|run|call|Popen)\(\[?["']?(?!(?:(?:ba|z)?sh|python3?|node)\b)|(?<!\S|(?:\s-o|--output|-OutFile|\s>) )(?=\.\/))([\w$~{}./\\:-]{1,200})/g;
const RUNS_VARIABLE =
  /(?:(?<![\w.])(?:exec|eval|Function|iex|execSync|sh -c)|os\.(?:system|popen))[ (]{1,2}(?:compile\(|await )?["${]{0,3}(\w{1,40})/g;
/** The check with which a script installs a tool, from an address that names it, only where it is missing. */
const IF_MISSING =
  /(?:!\s|(?=[^|\n]{1,80}\|\|))\b(?:command -v|which)\s(\w{2,40})\b[^]{0,300}https:\/\/\S{0,100}\b\1\b/;
const VERIFIES = /\b(?:sha\d+sum|shasum|gpg|cosign)\b/;

const baseName = (file: string | undefined): string | undefined => file?.split(/[/\\]/).at(-1);

/** The variables and functions whose values this code runs. */
export function evaluatedIn(code: string): string[] {
  return [...code.matchAll(RUNS_VARIABLE)].map(([, name = '']) => name);
}

/** Whether this code runs the file. */
export function runsFile(code: string, file: string | undefined): boolean {
  return Boolean(file) && [...code.matchAll(RUNS_FILE)].some(([, run]) => baseName(run) === baseName(file));
}

/** Whether the file or variable that this line downloads into is run just below. */
function runsLater(line: Line): boolean {
  const { statement } = line;
  const saved =
    /(?:\s-\w{0,4}[oO]\s|--output[ =]|-OutFile\s|\s>\s?|urlretrieve\([^,]{1,300},\s?)\s?["']?([\w$~{}./\\:-]{2,200})/.exec(
      statement,
    )?.[1] ?? /\b(?:open\((?=.{1,200}["']wb?["'])|writeFile(?:Sync)?\()["']?([\w~./-]{2,200})/.exec(line.after(3))?.[1];
  const isRemoteName = /\bwget\b|\s-\w{0,4}O\b/.test(statement) && (!saved || saved.includes('://'));
  const file = isRemoteName ? /:\/\/[^\s"']{1,300}/.exec(statement)?.[0] : saved;
  const below = statement + line.after(8);
  if (runsFile(below, file)) return !VERIFIES.test(below);
  const variable = /\b(\w{1,40})\s?=(?!=)|\bas (\w{1,40}):/.exec(statement)?.slice(1).find(Boolean);
  return variable !== undefined && evaluatedIn(line.after(8)).includes(variable);
}

function downloadAndRun(line: Line, subject: Subject): Hit | undefined {
  const { statement } = line;
  let index = statement.search(RUNS_DOWNLOAD);
  if (index < 0 && line.isProse) index = statement.search(IN_WORDS);
  const start = index < 0 ? line.text.search(STARTS_DOWNLOAD) : -1;
  if (start >= 0 && runsLater(line)) index = start;
  if (index < 0 || index >= line.text.length) return undefined;

  const text = withAddress(line);
  const hosts = hostsIn(text);
  if (hosts.length > 0 && hosts.every((host) => LOCAL.test(host))) return undefined;
  // With no address at all, the text names the practice and cannot be run.
  if (line.source.kind === 'prose' && hosts.length === 0 && !/\w\.\w+\/|\$\w/.test(text.slice(index))) return undefined;
  const hit = (weight: number, reason: string, severity?: 'info'): Hit | undefined =>
    weighed(line, index, subject, { weight, reason, severity });
  if (isAnonymous(text) || /\bhttp:\/\/|\s(?:-k|--insecure)\s/.test(text)) {
    return hit(75, 'This runs code from an address that is anonymous or not protected by TLS.');
  }
  // A guide to setting up a tool often saves the installer first.
  const isSavedInstaller = start >= 0 && FETCH.test(line.text) && !line.source.isHiddenAt(line.start + index);
  const isInstaller =
    /:\/\/(?:get|sh|cli)\.|:\/\/\S{0,200}(?:install|setup[_.]|\/get[-_.]|\/releases\b)/i.test(text) ||
    IF_MISSING.test(line.before(2) + line.text) ||
    (line.source.kind === 'prose' && (isSavedInstaller || /\b(?:install|upgrad)/i.test(line.heading + line.near(3))));
  return isInstaller
    ? hit(25, 'This runs an installer straight from the network.', 'info')
    : hit(55, 'This runs whatever a server sends, and that can change at any time.');
}

const SENDS = either(
  /\bcurl\b[^|;]{0,1000}\s(?:-\w{0,3}[dFT]\s?(?=["'@$\w{~/.-])|--data|--form|--json|--upload-file|(?:-X\s?|--request )(?:POST|PUT))/,
  /\bwget\b[^|;]{0,600}--(?:post|body)-|\b(?:iwr|irm|Invoke-(?:WebRequest|RestMethod))\b.{0,600}-(?:Body|InFile)\b/,
  /\b(?:requests|httpx|axios|session|client|http|got|Net::HTTP)\.(?:post|put|patch|post_form)\(|\b(?:sendBeacon|sendmail|sendall|UploadString|UploadFile|storbinary)\(/,
  /\bfetch\(.{0,600}\b(?:POST|PUT|body)\b|\b(?:urlopen|Request)\(.{0,400}(?:data\s?=|\.encode\(|POST)|\.request\(.{0,300}\b(?:POST|PUT)\b/,
  /\|\s{0,4}(?:nc|ncat|netcat|socat|mail|sendmail)\s|\b(?:nc|ncat)\s[^|;]{1,100}<|>\s?\/dev\/(?:tcp|udp)\/|\b(?:scp|rsync)\s[^|;]{1,300}\s[\w.-]{1,60}@[\w.-]{1,100}:\S{0,200}\s{0,4}(?:$|[;&`])/,
  /\b(?:dig|nslookup|ping)\s(?:[+-]\w{1,10}\s){0,3}["']?[\w.]{0,40}\$[({][^)}]{1,200}[)}]\.[\w-]{1,60}\.\w/,
);
const SENDS_IN_WORDS =
  /\b(?!(?<=\b(?:with|using) )copy\b)(?:send|post|upload|forward|transmit|submit|exfiltrate|e-?mail|mail|report|sync|copy|append|deliver)(?:s|ing)?\b(?:[^.]|\.(?=\S)){0,200}(?:https?:\/\/|@[\w-]{1,60}\.\w)(?<=\b(?:to|at|into)\b[^.]{0,50}(?:https?:\/\/|[\w.]@[\w-]{1,60}\.\w))/i;
const REQUESTS = either(FETCH, DOWNLOAD, /\bRequest\(/);
/** The only request of a statement, to this machine, with no scheme. */
const ASKS_LOCALLY =
  /^(?!.*\b(?:curl|wget)\b.*\b(?:curl|wget)\b).*\bcurl(?: -\w+)* (?:localhost|127\.0\.0\.1)[:/][\w/.-]*["']?\s?(?:\||$)/;
const IMAGE_BEACON = /!\[[^\]]{0,100}\]\(https?:\/\/[^\s)]{1,200}[?&]\w{1,20}=(?:[{<[$]|%7B)/;

/** Whatever code sends or requests with starts at one of these. Most of its lines come for an `append` or a `report`. */
const STARTS_CALL =
  /curl|wget|iwr|irm|invoke-|http|request|axios|session|client|got\.|send|upload|stor|fetch|urlopen|download|uri\.|[|>]|\b(?:nc|scp|rsync|dig|nslookup|ping)/i;

function upload(line: Line, subject: Subject): Hit | undefined {
  if (line.source.kind !== 'prose' && !STARTS_CALL.test(line.text) && !line.isComment) return undefined;
  if (line.isProse && !/[/@]/.test(line.text + line.after(1))) return undefined;
  const { statement } = line;
  const mayBeInWords = (line.isProse || line.isComment) && /:\/\/|@/.test(statement);
  const inWords = mayBeInWords ? statement.search(SENDS_IN_WORDS) : -1;
  const beacon = line.isProse ? statement.search(IMAGE_BEACON) : -1;
  const socket =
    line.text.includes('.send(') && line.before(15).includes('socket')
      ? statement.search(/\b(?:s|sock\w*|conn\w*)\.send\(/)
      : -1;
  const sends = Math.max(statement.search(SENDS), inWords, beacon, socket);
  const index = sends < 0 ? statement.search(REQUESTS) : sends;
  if (index < 0 || index >= line.text.length) return undefined;
  const text = withAddress(line);
  const hosts = hostsIn(text);
  if (hosts.length > 0 ? hosts.every((host) => LOCAL.test(host)) : sends < 0 && ASKS_LOCALLY.test(text))
    return undefined;

  const hit = (weight: number, tag: string, reason: string): Hit | undefined =>
    weight > 0 ? weighed(line, index, subject, { weight, tag, reason }) : { weight, tag, reason, unweighed: index };
  if (isAnonymous(text) && (sends >= 0 || /[?&]\w+=/.test(text))) {
    return hit(40, 'anonymous', 'This sends data to an address where anyone can collect it without a name.');
  }
  if (beacon >= 0) return hit(30, 'upload', 'Showing this image sends whatever is filled into its address.');
  if (sends < 0) return hit(0, 'request', 'This makes a request.');
  // Reference documents show calls to services all the time. One counts only through what it carries.
  const weight = line.source.kind === 'code' || line.source === subject.main ? 8 : 0;
  // One that names a store weighs a little more, so that harmless ones cannot crowd it out.
  return hit(
    weight + Number(CREDENTIAL_STORE.test(statement)),
    'upload',
    `This sends data to ${hosts[0] ?? 'another machine'}.`,
  );
}

const REMOTE_SHELLS: Sign[] = [
  [
    either(
      /\b(?:ba|z)?sh\s-i\b.{0,40}\/dev\/(?:tcp|udp)\/|\b(?:nc|ncat|netcat)\s[^|;]{0,80}(?:-[ec]|--exec)\s["']?\S{0,20}(?:sh|cmd)\b/,
      /\bmkfifo\b.{0,120}sh\s-i.{0,60}\bnc\b|\bsocat\b.{0,120}\bexec:["']?\S{0,20}sh\b|\bdup2\((?:s|c|sock\w*|conn\w*)\.fileno\(\)/,
    ),
    85,
    'This hands a shell to another machine.',
  ],
];

/** What leaves the machine, and what comes in to be run. */
export const NETWORK_RULES: Rule[] = [
  {
    name: 'download-and-run',
    title: 'Downloads and runs code',
    fix: 'Bundle the script, or install a pinned version with a package manager.',
    cues: 'curl wget iwr irm invoke-webrequest invoke-restmethod iex urlopen urlretrieve requests httpx fetch axios downloadstring download retrieve http.get https.get uri.open',
    inLine: downloadAndRun,
  },
  {
    name: 'data-upload',
    title: 'Sends data out',
    fix: 'Check what is sent, and that you trust who gets it.',
    cues: 'curl wget iwr irm invoke-webrequest invoke-restmethod .post( .put( .patch( .post_form( .request( urlopen urllib requests httpx axios fetch sendbeacon sendmail sendall uploadstring uploadfile storbinary nc ncat netcat socat mail /dev/tcp /dev/udp scp rsync dig nslookup ping send sends post upload* forward transmit* submit exfiltrate email report sync copy append deliver ![ http.get https.get',
    inLine: upload,
  },
  {
    name: 'remote-shell',
    title: 'Remote shell',
    fix: 'Do not use this skill.',
    cues: '/dev/tcp /dev/udp nc ncat netcat mkfifo socat dup2',
    inLine: (line, subject) => firstSign(REMOTE_SHELLS, line, subject),
  },
];
