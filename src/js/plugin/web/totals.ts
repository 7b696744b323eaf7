import type { Savings } from '../../core/index.ts'
import type { WebHost } from './host.ts'
import type { Saved } from './protocol.ts'

const NOTHING: Saved = { requests: 0, netTokens: 0, tokensWithout: 0 }
const FIELDS = Object.keys(NOTHING) as (keyof Saved)[]

const TABLE = 'totals'
const KEY = 'all'
const SPEC = {
  name: 'lazy_tools_savings',
  version: 1,
  layout: 'per-record',
  tables: { [TABLE]: { valueSchema: { parse: (stored: unknown) => stored } } },
}

/** What all conversations have saved, as a running total in DSH's storage. */
export class Totals {
  readonly #host: WebHost
  readonly #warn: (message: string) => void
  /** A domain can be open only once at a time. */
  #queue: Promise<unknown> = Promise.resolve()

  constructor(host: WebHost, warn: (message: string) => void) {
    this.#host = host
    this.#warn = warn
  }

  read(): Promise<Saved | undefined> {
    return this.#update()
  }

  /** Adds what one conversation has saved between two moments. */
  async add(before: Savings, after: Savings): Promise<void> {
    await this.#update((field) => after[field] - before[field])
  }

  /** An open domain never sees what other processes write, so each update opens it afresh. */
  #update(increase?: (field: keyof Saved) => number): Promise<Saved | undefined> {
    const updated = this.#queue.then(async () => {
      const domain = await this.#host.get('storageDomain')?.open(SPEC)
      if (!domain) return undefined
      try {
        const stored = domain.table(TABLE).get(KEY) as Partial<Saved> | undefined
        const total = { ...NOTHING }
        for (const field of FIELDS) total[field] = (Number(stored?.[field]) || 0) + (increase?.(field) ?? 0)
        if (increase) await domain.table(TABLE).put(KEY, total)
        return total
      } finally {
        await domain.close()
      }
    })
    return (this.#queue = updated.catch(
      (error: Error) => void this.#warn(`cannot keep the total saved: ${error.message}`),
    ))
  }
}
