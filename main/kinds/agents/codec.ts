// The library's subagent in one harness's words.
import { filtered, isRecord } from '../../../shared/collections';
import { byText } from '../../../shared/text';
import type { Dialect, Shape } from '../../harnesses/kinds/agent-dialect';
import { accessOf, type Limiter } from './access';
import { nameOf, ownOf, slugOf, textOf } from './agent';
import { type Fields, lookUp, stated } from './fields';
import { Lists } from './lists';
import { areRules, Rules } from './rules';
import { Switches } from './switches';

export function fits(shape: Shape | undefined, value: unknown): boolean {
  if (shape instanceof RegExp) return typeof value === 'string' && shape.test(value);
  const tests = {
    text: typeof value === 'string' && value !== '',
    number: typeof value === 'number',
    count: Number.isSafeInteger(value) && Number(value) > 0,
    flag: typeof value === 'boolean',
    list: Array.isArray(value),
    map: isRecord(value),
    rules: areRules(value),
  };
  return shape === undefined || tests[shape];
}

export class Codec {
  readonly limiter: Limiter;

  constructor(
    readonly id: string,
    readonly dialect: Dialect,
  ) {
    const { tools } = dialect;
    this.limiter =
      tools.by === 'list'
        ? new Lists(dialect, tools)
        : tools.by === 'rules'
          ? new Rules(tools)
          : new Switches(dialect, tools);
  }

  /** The harness's value for a field of the library, if it has one. */
  counterpart(field: string, value: unknown): unknown {
    const { key = '', values } = lookUp(this.dialect.counterparts, field) ?? {};
    const own = values ? lookUp(values, values[String(value)] ? value : textOf(value).toLowerCase()) : value;
    return key && fits(this.dialect.shapes[key], own) ? own : undefined;
  }

  /** One spelling and one order for fields that mean the same. */
  normal(typed: Fields): Fields {
    const given = stated(typed);
    const all = stated({ ...given, ...this.limiter.normal(given) });
    const keys = Object.keys(all).filter((key) => all[key] !== lookUp(this.dialect.defaults, key));
    const texts = ['name', 'description'].filter((key) => keys.includes(key)).map((key) => [key, textOf(all[key])]);
    const rest = keys.filter((key) => key !== 'name' && key !== 'description').sort(byText);
    return Object.fromEntries([...texts, ...rest.map((key) => [key, all[key]])]);
  }

  /** The fields of the harness's file. `own` stands in for those that the library keeps for it. */
  fieldsFor(library: Fields, name: string, own = ownOf(library, this.id)): Fields {
    const { counterparts, always } = this.dialect;
    const carried = Object.entries(counterparts).map(([field, { key }]) => [
      key,
      this.counterpart(field, library[field]),
    ]);
    return this.normal({
      ...always,
      ...Object.fromEntries(carried),
      ...filtered(
        own,
        (_, key) =>
          !this.limiter.keys.includes(key) &&
          !(key === 'tools' && isRecord(own.tools) && this.dialect.tools.by === 'rules'),
      ),
      name: textOf(own.name) || (nameOf(library) ?? slugOf(name)),
      description: textOf(own.description) || library.description,
      ...this.limiter.write(accessOf(library), own),
    });
  }
}
