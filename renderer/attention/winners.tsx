import type { VNode } from 'preact';
import type { Winner } from '../../shared/findings/finding';
import { capitalised } from '../../shared/text';
import { harnessName, short } from '../state/format';
import { Path } from '../ui/layout';

export function Winners({ winners }: { winners?: Winner[] }): VNode | null {
  if (!winners?.length) return null;
  return (
    <table class="table winners">
      <thead>
        <tr>
          <th>Harness</th>
          <th>Loads this copy</th>
          <th>Because</th>
        </tr>
      </thead>
      <tbody>
        {winners.map(({ harness, path, rule }) => (
          <tr>
            <th scope="row">{harnessName(harness)}</th>
            <td>{path ? <Path path={path} /> : 'No single winner'}</td>
            <td class="muted">{capitalised(short(rule))}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
