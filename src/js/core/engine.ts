import type * as Addon from '#addon'
import { loadAddon } from './addon.ts'
import { LEXICON_PATH } from './encode.ts'
import { toJson } from './json.ts'

/** The plugin's settings; see `docs/configuration.md`. */
export interface Settings {
  defer?: string | readonly string[]
  noDefer?: string | readonly string[]
  deferToolLoading?: boolean
  keep?: string | readonly string[]
  /** These three are for the DSH plugin, which remembers conversations. An `Engine` checks them and no more. */
  autoTune?: boolean
  autoTuneTopN?: number
  autoTuneWindowDays?: number
  keywords?: Readonly<Record<string, string | readonly string[]>>
  hint?: 'topics' | 'names' | 'none'
  deferAbove?: number
  loading?: 'list' | 'proxy' | 'auto'
  deferInPtc?: boolean
}

export interface EngineOptions {
  /** Hears, once each, of a missing lexicon or a catalog past the limit. `process.emitWarning` by default. */
  onWarning?: (message: string) => void
  /** @internal Hears of each bad setting, which then takes its default. */
  onProblem?: (message: string) => void
}

function refuse(message: string): never {
  throw Object.assign(new Error(message), { code: 'InvalidArg' })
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
  constructor(settings?: Settings | null, { onWarning = process.emitWarning, onProblem = refuse }: EngineOptions = {}) {
    this.native = new (loadAddon().Engine)(toJson(settings), LEXICON_PATH)
    for (const problem of this.native.problems) onProblem(problem)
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
