import { History } from '../disk/history';
import { type Host, type Places, placesOf } from '../disk/host';
import { Staging } from '../disk/staging';
import { State } from '../disk/state';
import { Writer } from '../disk/writer';

/** Everything that outlives a pass, on disk or on the way there. */
export interface Stores {
  host: Host;
  places: Places;
  state: State;
  history: History;
  staging: Staging;
  /** Only `sync/transaction.ts` writes with it. */
  writer: Writer;
}

export function openStores(host: Host): Stores {
  const places = placesOf(host);
  const folder = places.state.path;
  const staging = new Staging(folder);
  return {
    host,
    places,
    state: new State(folder),
    history: new History(folder),
    staging,
    writer: new Writer(host, staging),
  };
}
