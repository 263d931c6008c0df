/** Every channel between the window and the main process. */
export const CHANNELS = {
  run: 'skillkeep:run',
  request: 'skillkeep:request',
  event: 'skillkeep:event',
  status: 'skillkeep:status',
  route: 'skillkeep:route',
  /** The page has loaded, and wants the latest status and its route. */
  hello: 'skillkeep:hello',
} as const;
