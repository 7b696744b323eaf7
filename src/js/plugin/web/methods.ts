import { Engine } from '../../core/index.ts'
import type { Host } from '../host/types.ts'
import type { WebHost } from './host.ts'
import type { Methods, Overview } from './protocol.ts'
import { type Configured, type Snapshot, takeSnapshot } from './snapshot.ts'
import type { Totals } from './totals.ts'

/** How long a snapshot, with its copy of every schema and its index, outlives the page's last call. */
const SNAPSHOT_MS = 5 * 60_000

/** Answers the browser, for whichever configuration is `current`. */
export function createMethods(host: Host & WebHost, current: () => Configured, totals: Totals): Methods {
  let latest: { configured: Configured; snapshot: Promise<Snapshot> } | undefined
  const expiry = setTimeout(() => (latest = undefined), SNAPSHOT_MS).unref()
  host.effect(() => () => clearTimeout(expiry))

  function snapshot(): Promise<Snapshot> {
    const configured = current()
    if (latest?.configured !== configured) latest = { configured, snapshot: takeSnapshot(host, configured) }
    expiry.refresh()
    return latest.snapshot
  }

  async function overview(): Promise<Overview> {
    const { fault, messages } = current().reporter
    latest = undefined
    // If the addon cannot be loaded, that is the fault, and there is nothing more to show.
    const taken = await snapshot().catch((error) => (fault ? undefined : Promise.reject(error)))
    const inventory = taken?.inventory.summary()
    const shown = [fault ?? [], inventory?.problems ?? []].flat()
    return {
      fault,
      warnings: [...messages].filter((message) => !shown.some((text) => message.includes(text))),
      isExempt: taken?.agent.native.isExempt ?? false,
      inventory,
      saved: await totals.read(),
      learned: taken?.learned,
    }
  }

  return {
    overview,
    tools: async ({ server, filter, limit }) => (await snapshot()).inventory.tools(server, filter, limit),
    trial: async ({ query }) => (await snapshot()).agent.trial(query),
    async keep(change) {
      // This throws if the present list was refused, which a switch would otherwise write over.
      void new Engine({ keep: current().settings?.keep })
      return (await snapshot()).inventory.keepWith(change)
    },
    async forget({ workspace }) {
      await current().runtime?.habits?.forget(workspace)
      return null
    },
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
