import { Engine } from '../../core/index.ts'
import { EngineHandle } from '../../core/internal/engine-handle.ts'
import type { Config } from '../config.ts'
import type { Host } from '../host/types.ts'
import type { Reporter } from '../report.ts'
import type { Runtime } from '../runtime.ts'
import type { WebHost } from './host.ts'
import { Preview, readPreset } from './preview.ts'
import type { Methods, Overview } from './protocol.ts'
import type { Totals } from './totals.ts'

/** The plugin under its latest settings. It has no runtime if they turn it off, or if it could not start. */
export interface Configured {
  settings: Config | undefined
  reporter: Reporter
  runtime: Runtime | undefined
}

/** How long a preview, with its copy of every schema and its index, outlives the page's last call. */
const PREVIEW_MS = 5 * 60_000

/** Answers the browser, for whichever configuration is `current`. */
export function createMethods(host: Host & WebHost, current: () => Configured, totals: Totals): Methods {
  let latest: { configured: Configured; preview: Promise<Preview> } | undefined
  const expiry = setTimeout(() => (latest = undefined), PREVIEW_MS).unref()
  host.effect(() => () => clearTimeout(expiry))

  function preview(calls?: Record<string, number>): Promise<Preview> {
    const configured = current()
    if (calls || latest?.configured !== configured) latest = { configured, preview: look(configured, calls ?? {}) }
    expiry.refresh()
    return latest.preview
  }

  async function look({ settings, reporter, runtime }: Configured, calls: Record<string, number>): Promise<Preview> {
    const engine = runtime?.engine ?? new EngineHandle(settings, 'dsh', reporter.warn)
    const options = { isOff: reporter.fault !== undefined, pinned: runtime?.registry.pinned ?? [], calls }
    return new Preview(engine, await readPreset(host), options)
  }

  async function overview(): Promise<Overview> {
    const { reporter } = current()
    // An addon that cannot be loaded is the fault, and there is nothing more to show.
    const shown = await preview({}).catch((error) => (reporter.fault ? undefined : Promise.reject(error)))
    const inventory = shown?.inventory.summary()
    const told = [reporter.fault ?? [], inventory?.problems ?? []].flat()
    return {
      fault: reporter.fault,
      warnings: [...reporter.messages].filter((message) => !told.some((text) => message.includes(text))),
      isExempt: shown?.agent.native.isExempt ?? false,
      inventory,
      saved: await totals.read(),
    }
  }

  return {
    overview,
    tools: async ({ server, filter, limit }) => (await preview()).inventory.tools(server, filter, limit),
    trial: async ({ query }) => (await preview()).agent.trial(query),
    async keep(change) {
      // This throws if the present list was refused, which a switch would otherwise write over.
      void new Engine({ keep: current().settings?.keep })
      return (await preview()).inventory.keepWith(change)
    },
    forget: async () => null,
    async conversation({ sessionId }) {
      const { reporter, runtime } = current()
      if (reporter.fault) return { fault: reporter.fault }
      const asked = runtime?.find(host.agents.get(sessionId)?.session)?.ask((tools) => tools.status())
      const status = await asked?.catch((error: Error) => error)
      if (status instanceof Error) return { fault: status.message }
      if (!status || status.deferred.length + status.loaded.length === 0) return null
      const { deferred, loaded, savings } = status
      return { hidden: deferred.length, loaded: loaded.length, tokensPerRequest: savings.tokensPerRequest }
    },
  }
}
