import type { VNode } from 'preact';
import type { SkillDetail } from '../../shared/commands/library';
import { figuresIn, libraryRowFor } from '../../shared/figures';
import { capitalised } from '../../shared/text';
import { figuresText } from '../skills/figures';
import { cellAt, useSwitching } from '../skills/switching';
import { harnessNames, short } from '../state/format';
import { useQuery } from '../state/query';
import { Badge, Loaded, Page, Path, Row, Section } from '../ui/layout';
import { CellControls } from './cell-controls';

export function SkillHarnesses({ skill }: { skill: SkillDetail }): VNode {
  const diagnosis = useQuery('catalog.diagnose', { skill: skill.name });
  const usage = useQuery('catalog.usage', {}).data;
  useSwitching(diagnosis.data?.grid);
  return (
    <Page>
      <Section title="What each harness does with it">
        <Loaded query={diagnosis}>
          {({ grid }) => {
            const row = libraryRowFor(grid, skill.name);
            if (!row || grid.columns.length === 0) return <p class="muted">No harness is switched on.</p>;
            return (
              <div class="card">
                {grid.columns.map((column, at) => {
                  const cell = cellAt(grid, row, at);
                  const record = usage?.harnesses.find(({ id }) => id === column.id);
                  const figures = figuresText(figuresIn(grid, usage)(row, column.id), record);
                  return (
                    <Row key={column.id} title={column.name} about={`${short(cell.reason)} ${figures}`}>
                      <CellControls {...{ row, column, cell }} />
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
