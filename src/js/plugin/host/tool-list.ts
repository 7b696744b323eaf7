import type { ToolSchema } from './types.ts'

/** A listing of tools that later ones are compared with, at every step. */
export class ToolList {
  readonly tools: readonly ToolSchema[]
  // Side by side, so that a comparison need not visit each tool's object.
  readonly #names: readonly string[]
  readonly #descriptions: readonly (string | undefined)[]

  constructor(tools: readonly ToolSchema[]) {
    this.tools = tools
    this.#names = tools.map((tool) => tool.name)
    this.#descriptions = tools.map((tool) => tool.description)
  }

  /** Whether `listed`, from the same version of the registry, holds the same tools. Parameters are too dear to compare. */
  isSameAs(listed: readonly ToolSchema[]): boolean {
    const [names, descriptions] = [this.#names, this.#descriptions]
    if (listed.length !== names.length) return false
    for (let at = 0; at < names.length; at++) {
      const tool = listed[at]!
      if (tool.name !== names[at] || tool.description !== descriptions[at]) return false
    }
    return true
  }
}
