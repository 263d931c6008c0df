/** A URL can carry a token before its host or in its query. */
export function withoutCredentials(text: string): string {
  return text.replace(/(:\/\/)[^\s/]*@/g, '$1…@').replace(/(:\/\/[^\s?]*\?)\S+/g, '$1…');
}
