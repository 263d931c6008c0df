// What a file's name says about whether it belongs with a skill.
import { isEnvFile } from '../local';
import { isSkillFile } from '../tree';

const SECRET_NAME =
  /^(id_(rsa|dsa|ecdsa|ed25519)|[._](netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)|\.?(credentials?|secrets?|tokens?|auth)(\.(json|ya?ml|toml|ini|txt))?|(service.account|client.secret).*\.json|.*\.local\.json|.*\.(pem|key|p12|pfx|jks|keystore|kdbx|tfstate|tfvars))$/i;
const SECRET_FOLDER = /(^|\/)(\.(ssh|aws|gnupg|kube|env)|\.?secrets)\//i;

export const baseName = (file: string): string => file.slice(file.lastIndexOf('/') + 1);

export function isSecret(file: string): boolean {
  const name = baseName(file);
  // design/tokens.json is far more often a theme than a login.
  const isTheme = /^tokens\./i.test(name);
  return isEnvFile(name) || (SECRET_NAME.test(name) && !isTheme) || SECRET_FOLDER.test(file);
}

/** In a skill's folder these would change what it is: make files local, make it a plugin, give it builds or a policy. */
function isSetting(file: string): boolean {
  return /(^|\/)(\.(git)?ignore$|\.gitattributes$|\.[\w-]+-plugin\/|\.variants\/|\.mcp\.json$|agents\/openai\.yaml$)/i.test(
    file,
  );
}

export function isTest(file: string): boolean {
  return /(^|\/)(_*(tests?|fixtures|testdata|evals?(-\w+)?)_*\/|test_[^/]*$|conftest\.py$)|[._](test|spec)\.\w+$/i.test(
    file,
  );
}

/** Whether a file may be taken into another folder's skill at all. */
export function isPortable(file: string): boolean {
  return !isSetting(file) && !isSkillFile(baseName(file));
}

/** A SKILL.md in such a folder is part of the skill around it. */
export function isSample(folder: string): boolean {
  return (
    isTest(`${folder}/`) || /(^|\/)(examples?|samples?|templates?|assets|references?|\.[^/]+)\//i.test(`${folder}/`)
  );
}

/** A template, an example or sample data, whose paths are those of whoever uses it. */
export function isSpecimen(file: string): boolean {
  return /(^|\/)_?(templates?|examples?|samples?|boilerplates?|scaffolds?)\/|(^|[/._-])(template|tmpl|example|sample)s?\.(md|json|ya?ml|toml|html)$|\.(template|tmpl|example|sample)\.\w+$|(^|\/)(example|sample)[_-][^/]*\.(md|json|ya?ml|toml|html)$|(^|\/)assets\/.*\.(md|json|ya?ml|toml)$/i.test(
    file,
  );
}

export const isData = (file: string): boolean => /\.(json|ya?ml|toml)$/i.test(file);

/** Every repository has these, and what they link to is about the repository. */
export function isAboutRepository(file: string): boolean {
  return /^(readme|changelog|contributing|install(ation)?|security|todos?|claude|agents|gemini)([._-][a-z]{2,3}(-\w{2,4})?)?\.md$/i.test(
    baseName(file),
  );
}

const PROJECT_FOLDER =
  /^(src|app|apps|pages|components|packages|public|static|dist|build|out|target|vendor|config|tests?|spec|e2e|\.[^/]+)\//i;
const PROJECT_FILE =
  /^(package(-lock)?\.json|[jt]sconfig\.json|pyproject\.toml|requirements[^/]*\.txt|cargo\.toml|go\.mod|makefile|dockerfile|license[^/]*|\.[^/]*)$/i;
const PROJECT_DOC = /^docs?\/(.*\/)?(|index|api|architecture|design|overview|setup|getting-started|guide)(\.\w+)?$/i;

/** Whether a path that is merely mentioned more likely means the user's project than the source. */
export function isLikeProject(file: string): boolean {
  return (
    PROJECT_FOLDER.test(file) ||
    PROJECT_FILE.test(file) ||
    PROJECT_DOC.test(file) ||
    (isAboutRepository(file) && file.split('/').length < 3)
  );
}

/** Folders that hold what skills use, and that few projects have. */
export function isResourceFolder(file: string): boolean {
  return /^_?(references?|shared|common|prompts|resources|checklists|playbooks)\//i.test(file);
}

/** Beside a script, these say how it is loaded and what it depends on. */
export function manifestsFor(script: string): string[] {
  if (script.endsWith('.py')) return ['__init__.py', 'pyproject.toml', 'uv.lock', 'requirements.txt'];
  return /\.[cm]?[jt]s$/.test(script) ? ['package.json'] : [];
}
