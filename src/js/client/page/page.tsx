import { type ReactNode, useCallback, useContext, useState, useSyncExternalStore } from 'react'
import type { Input, Overview } from '../../plugin/web/protocol.ts'
import { ApiContext, useQuery } from '../api.ts'
import type { ConfigForm } from '../host.ts'
import { useTranslate } from '../translate.ts'
import { Learned } from './learned.tsx'
import { Notice } from './parts.tsx'
import { Savings } from './savings.tsx'
import { Servers } from './servers.tsx'
import { Settings } from './settings.tsx'
import { Trial } from './trial.tsx'

/** The plugin's page, under Plugins. It reads everything again after each change of the settings. */
export function Page({ form }: { form: ConfigForm }): ReactNode {
  const t = useTranslate()
  const api = useContext(ApiContext)
  const subscribe = useCallback((listener: () => void) => form.subscribe(listener), [form])
  const { revision, writable, value: values = {} } = useSyncExternalStore(subscribe, () => form.getSnapshot())
  const [actions, setActions] = useState(0)
  const [failure, setFailure] = useState<string>()
  const { value: overview, error } = useQuery('overview', {}, `${revision} ${actions}`)

  /** Resolves to whether `action` worked. If it did not, the page says why. */
  async function attempt(action: () => Promise<unknown>): Promise<boolean> {
    const reason = await action().then(
      () => undefined,
      (thrown: Error) => thrown.message,
    )
    setFailure(reason)
    setActions((count) => count + 1)
    return reason === undefined
  }

  async function save(changes: Record<string, unknown>): Promise<void> {
    const edits = Object.entries(changes).map(([key, value]) =>
      value === undefined ? { op: 'unset' as const, path: [key] } : { op: 'set' as const, path: [key], value },
    )
    if (!(await form.mutate(edits))) throw new Error(t('settings.saveFailed'))
  }

  async function flip(target: Input<'keep'>): Promise<void> {
    const keep = await api('keep', target)
    await save({ keep: keep.length > 0 ? keep : undefined })
  }

  if (!overview) return error === undefined ? null : <Notice tone="error" text={t('notice.unreachable', { error })} />
  const { inventory, saved, learned } = overview
  return (
    <div className="lt-page">
      <Notices overview={overview} />
      {inventory && (
        <>
          <Savings inventory={inventory} saved={saved} />
          <Servers
            servers={inventory.servers}
            countsCalls={learned !== undefined}
            onSwitch={writable ? (target) => attempt(() => flip(target)) : undefined}
          />
          <Trial revision={inventory} />
          <Learned learned={learned} onForget={(workspace) => attempt(() => api('forget', { workspace }))} />
          <Settings
            values={values}
            effective={inventory.settings}
            writable={writable}
            onSave={(changes) => attempt(() => save(changes))}
          />
        </>
      )}
      {failure && <Notice tone="error" text={failure} />}
    </div>
  )
}

function Notices({ overview: { fault, warnings, isExempt, inventory } }: { overview: Overview }): ReactNode {
  const t = useTranslate()
  const { problems = [], unmatchedPatterns: unmatched = [], settings } = inventory ?? {}
  return (
    <div className="lt-notices">
      {fault && <Notice tone="error" text={t('notice.fault', { fault })} />}
      {isExempt && <Notice tone="warning" text={t(settings?.deferToolLoading ? 'notice.ptc' : 'notice.disabled')} />}
      {warnings.length > 0 && <Notice tone="warning" text={t('notice.warnings')} items={warnings} />}
      {problems.length > 0 && (
        <Notice tone="warning" text={t('notice.problems', { count: problems.length })} items={problems} />
      )}
      {unmatched.length > 0 && <Notice tone="warning" text={t('notice.unmatched')} items={unmatched} />}
    </div>
  )
}
