import type * as Addon from '../../index.d.ts'
import { loadAddon } from './addon.ts'
import { encodeTools, LEXICON_PATH, type ToolDefinition } from './encode.ts'

/** One tool that a search found. */
export interface SearchHit {
  name: string
  score: number
}

/** A catalog of tools, ready to search in English or Chinese. */
export class ToolIndex {
  readonly #names: string[]
  readonly #index: Addon.ToolIndex

  constructor(tools: readonly ToolDefinition[]) {
    this.#names = tools.map((tool) => tool.name)
    this.#index = new (loadAddon().ToolIndex)(encodeTools(tools), LEXICON_PATH)
  }

  /** The best tools for `query`, best first; none if nothing fits. */
  search(query: string, { limit = 5 }: { limit?: number } = {}): SearchHit[] {
    const found = this.#index.search(query, limit)
    const hits: SearchHit[] = []
    for (let at = 0; at < found.length; at += 2) hits.push({ name: this.#names[found[at]!]!, score: found[at + 1]! })
    return hits
  }
}
