import { either, sequence } from './context';

/** Between the parts of a path, be it typed whole or joined in code. */
const SLASH = /["']?\s?[/\\,]{1,2}\s?["']?/;
export const CREDENTIAL_STORE = either(
  /(?<![\w)\]])\.ssh\b(?!-\w|\.sh\b|[/\\]{1,2}(?:config|sockets|known_hosts|authorized_keys|[\w.-]{1,40}\.pub\b))|\bid_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)/,
  sequence(/(?<![\w)\]])\.aws/, either(sequence(SLASH, /credentials|sso|\*/), /\/?(?=[\s"'`]|$)/)),
  sequence(/\.docker|\.kube/, SLASH, /config\b/),
  sequence(/\.claude|\.codex|\.gemini/, SLASH, /\.credentials|auth\.json|oauth_creds/),
  /(?<![\w)\]])\.(?:netrc|git-credentials|pypirc|gnupg|pgpass|password-store|vault-token)\b|(?:~|HOME\}?)\/\.npmrc|\/etc\/shadow\b/,
  /gh\/hosts\.yml|gcloud\/(?:credentials|application_default|access_tokens)|Library\/Keychains|\bdump-keychain/,
  /\/Login Data|["']Login Data|\blogins\.json|\bkey4\.db|\bcookies\.sqlite|Default\/Cookies|\bwallet\.dat|solana\/id\.json|\.ethereum\/keystore/,
);

/** Files in which one service's tool keeps its token, and that service's own domains. */
const OWNERS: [store: RegExp, domains: RegExp][] = [
  [/\bgh\W{1,6}hosts\.yml/, /^(?:api\.|uploads\.)?github\.com$/],
  [/\.npmrc/, /^registry\.npmjs\.org$/],
  [/\.pypirc/, /^(?:upload\.|test\.)?pypi\.org$/],
  [/\.claude\W{1,6}\.credentials/, /(?:^|\.)(?:anthropic\.com|claude\.(?:ai|com))$/],
  [/\.codex\W{1,6}auth\.json/, /(?:^|\.)(?:openai|chatgpt)\.com$/],
  [/\.gemini\W{1,6}oauth_creds|gcloud\/\w/, /(?<!\bstorage)\.googleapis\.com$/],
];

/** Whether the one store that this text names holds a token for every one of these hosts. */
export function isStoreOf(text: string, hosts: readonly string[]): boolean {
  if (hosts.length === 0 || text.split(CREDENTIAL_STORE).length !== 2) return false;
  return OWNERS.some(([store, domains]) => store.test(text) && hosts.every((host) => domains.test(host)));
}

/** For the target of a link. */
export function isPrivatePath(target: string): boolean {
  return (
    CREDENTIAL_STORE.test(target.replaceAll('\\', '/')) || /(?:^|[/\\])(?:\.env|etc[/\\]passwd)$|^\/$/.test(target)
  );
}
