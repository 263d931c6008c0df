// How far a script works its way up from its own file. It reads the usual idioms, and runs nothing.

/** Each with the steps that it lies above the file. */
const OWN_FILE = /^(__file__|__FILE__|__filename|import\.meta\.(url|filename)|0|BASH_SOURCE|PSCommandPath)$/;
const OWN_FOLDER = /^(__dirname|__dir__|__DIR__|import\.meta\.dir(name)?|PSScriptRoot)$/;
/** A name, or the place where a path starts that is read from the script's folder. */
const START =
  /(?<=(?:\b(?:from|import|cd|source|require_relative)|^\s?\.) ["']?|\b(?:require|import|URL)\(["'])(?=\.\.)|import\.meta\.\w+|(?<=\$\{?)0|(?<![\w/-])[A-Za-z_]\w*/g;
const UP = /(?<![\w]|import\.meta\.)(dirname|Split-Path)\b/g;
/** One link of what follows a start: a way up, a path, or something that changes nothing. */
const LINK =
  /\.parents\b(?:\[(\d+)\])?|(\.[pP]arent\b|%\/\*|:h)|(?:\s*[,/+]\s*f?["']|[/\\]|\.joinpath\(["']|\s*&& cd )([\w./\\-]+)|\.(?:resolve|absolute)\(\)|\[0\]|:-\$0|:A|\s*[\d&]?> ?(?:\/dev\/null|&1)|\s*&& pwd(?: -P)?|\s*["'`)}]/y;
const ASSIGNED = /^\s*(?:(?:export|const|let|var|local|readonly)\s+)*(?:\$|self\.|this\.)?(\w+)(?:: ?\w+)?\s*=(?!=)/;
const MAX_STATEMENT = 1000;

function statementsOf(text: string): string[] {
  const statements: string[] = [];
  for (const line of text.split('\n').map((one) => one.trim())) {
    if (/^(#|\/\/|\/?\*)/.test(line)) continue;
    const last = statements.at(-1) ?? '';
    if (/[(,\\]$/.test(last) && last.length < MAX_STATEMENT) statements[statements.length - 1] += ` ${line}`;
    else statements.push(line.slice(0, MAX_STATEMENT));
  }
  return statements;
}

/** Follows what comes after a start. `level` is where that ends, and `peak` the highest that it passes. */
function walk(statement: string, from: number, level: number): { end: number; level: number; peak: number } {
  let [end, peak] = [from, level];
  LINK.lastIndex = from;
  for (let link = LINK.exec(statement); link; link = LINK.exec(statement)) {
    const [whole, index, up, path = ''] = link;
    // With no index, it searches every folder above.
    if (whole.startsWith('.parents')) level += Number(index ?? Infinity) + 1;
    else if (up) level++;
    for (const name of path.split(/[/\\]/)) {
      level += name === '..' ? 1 : name === '.' || name === '' ? 0 : -1;
      peak = Math.max(peak, level);
    }
    end = LINK.lastIndex;
  }
  return { end, level, peak: Math.max(peak, level) };
}

/** The most steps that a script takes above its own file: 1 for its folder, 2 for the folder above that. */
export function highestClimb(text: string): number {
  const levels = new Map<string, number>();
  let highest = 0;
  for (const statement of statementsOf(text)) {
    highest = Math.max(highest, /^from (\.+)[\w.]* import/.exec(statement)?.[1]!.length ?? 0);
    const assigned = ASSIGNED.exec(statement);
    let done = assigned?.[0].length ?? 0;
    let value: number | undefined;
    for (const { 0: name, index } of statement.matchAll(START)) {
      const base = OWN_FILE.test(name) ? 0 : name === '' || OWN_FOLDER.test(name) ? 1 : levels.get(name);
      if (base === undefined || index < done) continue;
      const ups = statement.slice(done, index).match(UP)?.length ?? 0;
      const found = name
        ? walk(statement, index + name.length, base + ups)
        : walk(`/${statement.slice(index)}`, 0, base + ups);
      done = name ? found.end : index + found.end - 1;
      highest = Math.max(highest, found.peak);
      value ??= found.level;
    }
    // A value that goes on with something unknown is no longer a known folder.
    const isKnown = /^[\s;,)]*($|#|\/\/|\|\|)/.test(statement.slice(done));
    if (assigned && value !== undefined && isKnown) levels.set(assigned[1]!, value);
    else if (assigned) levels.delete(assigned[1]!);
  }
  return highest;
}
