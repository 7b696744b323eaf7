import type * as Addon from '#addon'
import { loadAddon } from './addon.ts'
import { LEXICON_PATH } from './encode.ts'
import { toJson } from './json.ts'

/** The plugin's settings; see `docs/configuration.md`. */
export interface Settings {
  defer?: string | readonly string[]
  noDefer?: string | readonly string[]
  deferToolLoading?: boolean
  keywords?: Readonly<Record<string, string | readonly string[]>>
  hint?: 'topics' | 'names' | 'none'
  preload?: number
  deferAbove?: number
  loading?: 'list' | 'proxy' | 'auto'
  deferInPtc?: boolean
}

export interface EngineOptions {
  /** Hears, once each, of a missing lexicon or a catalog past the limit. `process.emitWarning` by default. */
  onWarning?: (message: string) => void
}

/** One configuration. The agents made with it share catalogs and search indexes. */
export class Engine {
  /** @internal */
  readonly native: Addon.Engine
  /** `tool_search` and `defer_execute_tool`, to list beside your own tools. */
  readonly tools: readonly Addon.OwnTool[]
  readonly #onWarning: (message: string) => void
  readonly #warned = new Set<string>()

  /** @throws On a bad setting, with a message that quotes it and shows the right form. */
  constructor(settings?: Settings | null, { onWarning = process.emitWarning }: EngineOptions = {}) {
    this.native = new (loadAddon().Engine)(toJson(settings), LEXICON_PATH)
    this.tools = this.native.ownTools()
    this.#onWarning = onWarning
  }

  /** Whether the policy keeps the tool called `name` out of the request. */
  defers(name: string): boolean {
    return this.native.defers(name)
  }

  /** Whether `name` is one of `tools`. */
  owns(name: string): boolean {
    return this.tools.some((tool) => tool.name === name)
  }

  /** @internal Reports `message` unless an earlier one had the same `kind`. */
  warnOnce(kind: string, message: string): void {
    if (this.#warned.has(kind)) return
    this.#warned.add(kind)
    this.#onWarning(message)
  }
}
