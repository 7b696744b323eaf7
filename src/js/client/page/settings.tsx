import type { EffectiveSettings } from '#addon'
import { SegmentedControl, SettingsForm, SettingsValueField, Switch } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { useTranslate } from '../translate.ts'
import { Section } from './parts.tsx'

/** Each typed setting, with an example or its default. */
const TYPED = {
  keep: 'github, todo_write, job_*',
  defer: 'mcp__*',
  noDefer: 'bash, read, edit',
  keywords: '{"mcp__jira__*": "ticket"}',
  deferAbove: '0',
  autoTuneTopN: '8',
  autoTuneWindowDays: '30',
}
type TypedKey = keyof typeof TYPED

interface SettingsProps {
  /** As the user wrote them. */
  values: Record<string, unknown>
  effective: EffectiveSettings
  writable: boolean
  /** `undefined` removes a setting. Resolves to whether the host saved them. */
  onSave(changes: Record<string, unknown>): Promise<boolean>
}

/** A switch or a choice is saved at once, and typed settings together. Checking them is left to the addon. */
export function Settings({ values, effective, writable, onSave }: SettingsProps): ReactNode {
  const t = useTranslate()
  const toggle = (key: 'deferToolLoading' | 'autoTune' | 'deferInPtc') => (
    <Field name={key}>
      <Switch
        label={t(`setting.${key}`)}
        checked={effective[key]}
        disabled={!writable}
        onChange={(isOn) => onSave({ [key]: isOn })}
      />
    </Field>
  )
  const choice = (key: 'loading' | 'hint', options: ('auto' | 'list' | 'proxy' | 'topics' | 'names' | 'none')[]) => (
    <Field name={key}>
      <SegmentedControl
        id={`lazy-tools-${key}`}
        label={t(`setting.${key}`)}
        value={effective[key]}
        options={options.map((value) => ({ value, label: t(`choice.${value}`) }))}
        disabled={!writable}
        onChange={(value) => onSave({ [key]: value })}
      />
    </Field>
  )
  return (
    <Section title={t('settings.title')} hint={t('settings.hint')}>
      <div>
        {toggle('deferToolLoading')}
        {toggle('autoTune')}
        {choice('loading', ['auto', 'list', 'proxy'])}
        {choice('hint', ['topics', 'names', 'none'])}
        {toggle('deferInPtc')}
        <details>
          <summary>{t('settings.more')}</summary>
          <TypedFields values={values} writable={writable} onSave={onSave} />
        </details>
      </div>
    </Section>
  )
}

function Field({ name, children }: { name: keyof EffectiveSettings; children: ReactNode }): ReactNode {
  const t = useTranslate()
  return (
    <div className="lt-field">
      <div>
        <strong>{t(`setting.${name}`)}</strong>
        <p className="lt-hint">{t(`setting.${name}.hint`)}</p>
      </div>
      {children}
    </div>
  )
}

function TypedFields({ values, writable, onSave }: Omit<SettingsProps, 'effective'>): ReactNode {
  const t = useTranslate()
  const [drafts, setDrafts] = useState<Partial<Record<TypedKey, string>>>({})
  const [saving, setSaving] = useState(false)
  const dirty = Object.keys(drafts).length > 0

  async function save(): Promise<void> {
    setSaving(true)
    const changes = Object.entries(drafts).map(([key, text]) => [key, fromText(text)])
    if (await onSave(Object.fromEntries(changes))) setDrafts({})
    setSaving(false)
  }

  return (
    <SettingsForm
      labels={{ readOnly: t('settings.readOnly'), save: t('settings.save'), saving: t('settings.saving') }}
      state={{ available: true, writable, dirty, saving }}
      onSave={save}
      onDiscard={() => setDrafts({})}
    >
      {(Object.keys(TYPED) as TypedKey[]).map((key) => (
        <SettingsValueField
          key={key}
          id={`lazy-tools-${key}`}
          label={t(`setting.${key}`)}
          hint={t(`setting.${key}.hint`)}
          placeholder={TYPED[key]}
          text={drafts[key] ?? toText(values[key])}
          overridden={(drafts[key] ?? toText(values[key])) !== ''}
          overriddenLabel={t('settings.changed')}
          resetLabel={t('settings.reset')}
          disabled={!writable || saving}
          onEdit={(text) => setDrafts({ ...drafts, [key]: text })}
          onReset={() => setDrafts({ ...drafts, [key]: '' })}
        />
      ))}
    </SettingsForm>
  )
}

function toText(value: unknown): string {
  if (value === undefined || value === null) return ''
  if (Array.isArray(value) && value.length > 0) return value.join(', ')
  return typeof value === 'string' ? value : JSON.stringify(value)
}

/** What is not JSON is saved as text, which the addon reads as a list. */
function fromText(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text.trim() || undefined
  }
}
