import type { ComponentChildren, VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import { nameKey } from '../../shared/text';
import { ask } from '../state/act';
import { Icon, type IconName, Spinner } from './icon';

interface ButtonProps {
  children?: ComponentChildren;
  kind?: 'primary' | 'danger' | 'quiet';
  icon?: IconName;
  /** The accessible name, where the text alone would not say what it acts on. */
  label?: string;
  title?: string;
  disabled?: boolean;
  submit?: boolean;
  busy?: boolean;
  /** While a promise that it returns is open, the button waits. */
  onClick?: () => unknown;
}

export function Button({ children, kind, icon, label, title, disabled, submit, busy, onClick }: ButtonProps): VNode {
  const [waiting, setWaiting] = useState(false);
  const working = waiting || busy === true;

  async function click(event: MouseEvent): Promise<void> {
    // The second half of a double click would land on whatever took this button's place.
    if (working || disabled || event.detail > 1) return event.preventDefault();
    const result = onClick?.();
    if (!(result instanceof Promise)) return;
    setWaiting(true);
    await result.finally(() => setWaiting(false));
  }

  return (
    <button
      type={submit ? 'submit' : 'button'}
      class={`button ${kind ?? ''}`}
      aria-label={label}
      aria-busy={working}
      title={title}
      // Not `disabled`, which would throw away the keyboard's place.
      aria-disabled={disabled}
      onClick={click}
    >
      {icon && <Icon name={icon} />}
      {children && <span>{children}</span>}
      {working && <Spinner />}
    </button>
  );
}

export function Link({ children, onClick }: { children: ComponentChildren; onClick: () => void }): VNode {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}

interface ToggleProps {
  on: boolean;
  disabled?: boolean;
  onChange: (on: boolean) => unknown;
}

/** It moves only when the engine's answer does. */
export function Switch({ on, label, disabled, onChange }: ToggleProps & { label: string }): VNode {
  return (
    <button
      type="button"
      role="switch"
      class="switch"
      aria-checked={on}
      aria-label={label}
      disabled={disabled}
      onClick={() => onChange(!on)}
    />
  );
}

export function Checkbox({ on, disabled, onChange, children }: ToggleProps & { children: ComponentChildren }): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={on}
        disabled={disabled}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{children}</span>
    </label>
  );
}

interface ChoiceProps<Key extends string> {
  label: string;
  value: Key | undefined;
  options: readonly (readonly [Key, string])[];
  onChange: (key: Key) => unknown;
}

/** The browser moves a choice at once. Drawing again puts it back if the owner did not take it. */
function useOwned<Key>(onChange: (key: Key) => unknown): (key: Key) => void {
  const [, redraw] = useState({});
  return (key) => {
    onChange(key);
    redraw({});
  };
}

export function Select<Key extends string>({ label, value, options, onChange }: ChoiceProps<Key>): VNode {
  const pick = useOwned(onChange);
  return (
    <select aria-label={label} value={value} onChange={(event) => pick(event.currentTarget.value as Key)}>
      {options.map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Segments<Key extends string>({ label, value, options, onChange }: ChoiceProps<Key>): VNode {
  const group = useId();
  const pick = useOwned(onChange);
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([key, text]) => (
        <label key={key}>
          <input type="radio" name={group} checked={key === value} onChange={() => pick(key)} />
          {key === value && <Icon name="check" />}
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  hint?: string;
  onInput: (text: string) => void;
}

export function Field({ label, value, placeholder, hint, onInput, children }: TextProps & { children?: VNode }): VNode {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="line">
        <input
          id={id}
          type="text"
          value={value}
          placeholder={placeholder}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
        {children}
      </div>
      {hint && <p class="muted small">{hint}</p>}
    </div>
  );
}

export function FolderField(props: TextProps): VNode {
  async function choose(): Promise<void> {
    const chosen = await ask('chooseFolder', { title: props.label });
    if (chosen?.path) props.onInput(chosen.path);
  }
  return (
    <Field {...props}>
      <Button onClick={choose}>Choose…</Button>
    </Field>
  );
}

export function Search({ label, value, onInput }: TextProps): VNode {
  return (
    <div class="search">
      <Icon name="search" tone="muted" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

/** Whether the text holds every word of what was typed in a search box. */
export function matcher(query: string): (text: string) => boolean {
  const words = nameKey(query).split(/\s+/).filter(Boolean);
  return (text) => {
    const lower = words.length > 0 ? nameKey(text) : '';
    return words.every((word) => lower.includes(word));
  };
}

export interface FoldProps {
  open: boolean;
  onToggle: () => void;
}

/** Shows and hides what follows it. */
export function Fold({ open, onToggle, children }: FoldProps & { children: ComponentChildren }): VNode {
  return (
    <button type="button" class="fold" aria-expanded={open} onClick={onToggle}>
      {children}
      <Icon name="down" tone="muted" />
    </button>
  );
}
