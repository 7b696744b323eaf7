import { hash } from 'node:crypto'
import { loadAddon } from '../../core/addon.ts'
import type { Domains, Host } from './host.ts'

/** DSH 0.1 keeps a domain in one file, and never opens a damaged one again. The next name then takes over. */
const DOMAINS = ['lazy_tools', 'lazy_tools_2', 'lazy_tools_3']
const TABLE = 'habits'

/** Each record has its own format version, which the addon checks. */
const SPEC = {
  version: 1,
  layout: 'per-record',
  tables: { [TABLE]: { valueSchema: { parse: (raw: unknown) => raw } } },
}

/** A domain can be open once in a process, also across a reload of the plugin. */
let queue: Promise<unknown> = Promise.resolve()

/** Given the JSON that is stored for a workspace, returns what to store instead, if anything. */
type Update = (stored: string | undefined) => string | null | void

const keyOf = (workspace: string): string => hash('sha256', workspace).slice(0, 16)

/** One record for each workspace, in DSH's storage. */
export class Storage {
  readonly #host: Host
  #unmounted: Promise<Domains | undefined> | undefined
  #records = new Map<string, unknown>()

  constructor(host: Host) {
    this.#host = host
  }

  /** The JSON that was stored for a workspace at the last update of any. */
  lastSeen(workspace: string): string | undefined {
    return JSON.stringify(this.#records.get(keyOf(workspace)))
  }

  /** An open domain never sees what other processes write, so each update opens it afresh. */
  update(workspace: string, update: Update): Promise<void> {
    const done = queue.then(() => this.#update(keyOf(workspace), update))
    queue = done.catch(() => {})
    return done
  }

  async #update(key: string, update: Update): Promise<void> {
    const domains = this.#host.get('storageDomain') ?? (await (this.#unmounted ??= unmountedStorage(this.#host)))
    if (!domains) return
    const domain = await openFirstSound(domains, DOMAINS)
    try {
      const table = domain.table(TABLE)
      const records = (this.#records = new Map(table.entries()))
      const record = update(JSON.stringify(records.get(key)))
      if (!record) return
      await table.put(key, JSON.parse(record))
      if (records.has(key)) return
      const keys = [...records.keys()]
      const surplus = loadAddon().Habits.surplusRecords(keys.map((other) => JSON.stringify(records.get(other))))
      for (const position of surplus) await table.delete(keys[position]!)
    } finally {
      await domain.close()
    }
  }
}

async function openFirstSound(domains: Domains, [name, ...spares]: string[]): ReturnType<Domains['open']> {
  try {
    return await domains.open({ ...SPEC, name })
  } catch (error) {
    const { code } = error as { code?: string }
    if (spares.length === 0 || (code !== 'malformed-medium' && code !== 'version-mismatch')) throw error
    return openFirstSound(domains, spares)
  }
}

interface StoragePackages {
  JsonStorageBackend: new (root: string) => object
  DomainFacility: new (context: object, config: { backend: string }) => Domains
}

/** DSH 0.1's headless profile ships the storage of its web profile and does not mount it. This uses the same files. */
async function unmountedStorage(host: Host): Promise<Domains | undefined> {
  const [loader, root] = [host.get('loader'), host.get('dshHomePath')?.('storages')]
  if (!loader || !root) return undefined
  const imports = ['json', 'domain'].map((part) => loader.import(`@deepseek-ai/dsh-storage-${part}`))
  const { JsonStorageBackend, DomainFacility }: StoragePackages = Object.assign({}, ...(await Promise.all(imports)))
  const backend = new JsonStorageBackend(root)
  return new DomainFacility({ storage: { backend: { get: () => backend } }, emit() {} }, { backend: 'json' })
}
