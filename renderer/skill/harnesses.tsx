import type { VNode } from 'preact';
import type { SkillDetail } from '../../shared/commands/library';
import { capitalised } from '../../shared/text';
import { State } from '../skills/cell';
import { canSwitch, switchCell, useSwitching } from '../skills/switching';
import { harnessNames, short } from '../state/format';
import { useQuery } from '../state/query';
import { Switch } from '../ui/controls';
import { Badge, Loaded, Page, Path, Row, Section } from '../ui/layout';

export function SkillHarnesses({ skill }: { skill: SkillDetail }): VNode {
  const diagnosis = useQuery('catalog.diagnose', { skill: skill.name });
  useSwitching(diagnosis.data?.grid);
  return (
    <Page>
      <Section title="What each harness does with it">
        <Loaded query={diagnosis}>
          {({ grid }) => {
            const row = grid.rows.find(({ origin }) => origin === 'library');
            if (!row || grid.columns.length === 0) return <p class="muted">No harness is switched on.</p>;
            return (
              <div class="card">
                {grid.columns.map((column, at) => {
                  const cell = grid.cells[row.cells[at]!]!;
                  return (
                    <Row key={column.id} title={column.name} about={short(cell.reason)}>
                      <State cell={cell} row={row} column={column} />
                      <Switch
                        on={cell.wanted}
                        label={`Give it to ${column.name}`}
                        disabled={!canSwitch(row, column)}
                        onChange={() => switchCell(row, column, cell)}
                      />
                    </Row>
                  );
                })}
              </div>
            );
          }}
        </Loaded>
      </Section>
      {skill.slots.length > 0 && (
        <Section title="Where it is placed">
          <div class="card">
            {skill.slots.map(({ path, method, harnesses }) => (
              <Row title={<Path path={path} />} about={harnessNames(harnesses)}>
                <Badge icon={method === 'link' ? 'link' : 'copies'}>{capitalised(method)}</Badge>
              </Row>
            ))}
          </div>
        </Section>
      )}
    </Page>
  );
}
