import type * as Addon from '#addon'
import { loadAddon } from '../addon.ts'
import { encodeTools } from '../encode.ts'
import { bounded, definitionOf, toJson } from '../json.ts'
import { nameOf, type AnyTool } from '../shapes.ts'
import type { EngineHandle } from './engine-handle.ts'

/** Tools encoded between two turns of the event loop: about 10 ms of work. */
const SLICE = 500

/** A longer list is the host's own, whose sizes the ledger does not need. */
const MAX_MEASURED_TOOLS = 256

export type Visibility = Partial<Omit<Addon.Listing, 'names'>>

/** The addon's agent, with the tool definitions that it reads on demand. */
export class AgentHandle<Tool extends AnyTool> {
  readonly native: Addon.Agent
  readonly #engine: EngineHandle
  #tools: readonly Tool[] = []
  #indexing: Promise<void> | undefined

  /** For the addon's methods that read definitions. */
  readonly define = (position: number): Addon.Definition => definitionOf(this.#tools[position]!)

  constructor(engine: EngineHandle) {
    this.#engine = engine
    this.native = new (loadAddon().Agent)(engine.native)
  }

  /** The catalog, in which the addon knows each tool by its position. */
  get tools(): readonly Tool[] {
    return this.#tools
  }

  /** Replaces the catalog. If it throws, the old one stays. */
  setTools(tools: readonly Tool[], { ownScope = [], pinned = [] }: Visibility = {}): void {
    const listing = { names: tools.map(nameOf), ownScope, pinned }
    const warning = this.native.setCatalog(listing, (position) => definitionOf(tools[position]!))
    this.#tools = tools
    if (warning) this.#engine.warnOnce('catalog', `${warning}, so nothing is deferred.`)
  }

  search(args: unknown): Promise<Addon.Reply> {
    return this.#onceIndexed(() => this.native.search(toJson(args, bounded), this.define))
  }

  peek(args: unknown): Promise<Addon.Match[]> {
    return this.#onceIndexed(() => this.native.peek(toJson(args, bounded), this.define))
  }

  trial(query: string): Promise<Addon.TrialHit[]> {
    return this.#onceIndexed(() => this.native.trial(query, this.define))
  }

  load(names: string | readonly string[]): Promise<Addon.Match[]> {
    return this.#onceIndexed(() => this.native.load(toJson({ tool_names: names }, bounded), this.define))
  }

  command(input: string): Promise<string> {
    return this.#onceIndexed(() => this.native.command(input, this.define))
  }

  execute(args: unknown): Addon.Execution {
    return this.native.execute(toJson(args), this.define)
  }

  status(): Addon.Status {
    return this.native.status(this.define)
  }

  close(): void {
    this.native.close()
    this.#tools = []
  }

  /** The addon answers `null` until it has an index of the current catalog, which may change while one is built. */
  async #onceIndexed<Answer>(ask: () => Answer | null): Promise<Answer> {
    for (;;) {
      const answer = ask()
      if (answer !== null) return answer
      await (this.#indexing ??= this.#index().finally(() => (this.#indexing = undefined)))
    }
  }

  async #index(): Promise<void> {
    const [tools, count, builder] = [this.#tools, this.native.toolCount, this.native.indexBuilder()]
    for (let at = 0; at < count; at += SLICE) {
      if (at > 0) await new Promise(setImmediate)
      builder.add(encodeTools(tools.slice(at, at + SLICE)))
    }
    const warning = this.native.setIndex(await builder.build())
    if (warning) this.#engine.warnOnce('lexicon', warning)
  }
}

/** The event for a request that offered `tools`. */
export function requestEvent(tools: readonly AnyTool[], model?: string, startsSeries = false): Addon.Event {
  const size = (tool: AnyTool): number => Buffer.byteLength(definitionOf(tool).json ?? '')
  const bytes = tools.length > MAX_MEASURED_TOOLS ? [] : tools.map(size)
  return { type: 'Request', tools: tools.map(nameOf), bytes, model, startsSeries }
}
