/** Local time to the minute, as in 2027-01-31 09:05. `Intl` would take longer to load than a command takes to run. */
export function localTime(iso: string, seconds = false): string {
  const time = new Date(iso);
  const shifted = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return shifted
    .toISOString()
    .slice(0, seconds ? 19 : 16)
    .replace('T', ' ');
}
