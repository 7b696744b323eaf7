import type { Hider, Subject } from './hider.ts'
import type { Assembly, Dispose, ToolSchema } from './types.ts'

/** Hides tools with a restriction on the agent: the only way in PTC mode, and on hosts whose assembly has no tools. */
export class Mask implements Hider {
  readonly #subject: Subject
  #registrations: Dispose[] = []
  #lift: Dispose | undefined
  #version = -1
  /** What this step's request offers, and what has been exposed since. The mask never covers these. */
  #usable: Set<string> | undefined
  #masked = new Set<string>()

  constructor(subject: Subject) {
    this.#subject = subject
  }

  beforeStep(): void {
    const { tools } = this.#subject
    const wasListed = this.#list()
    const offered = tools.offer().map((tool) => tool.name)
    const isSame = offered.length === this.#usable?.size && offered.every((name) => this.#usable?.has(name))
    if (isSame && !wasListed) return
    this.#usable = new Set(offered)
    this.#apply()
  }

  observe(): void {}

  toolsFor(assembly: Assembly): ToolSchema[] | undefined {
    return assembly.tools
  }

  refresh(): undefined {
    if (this.#list()) this.#apply()
  }

  expose(name: string): void {
    if (!this.#masked.has(name)) return
    this.#usable?.add(name)
    this.#list()
    this.#apply()
  }

  /** A change of preset swaps an idle agent's tools without telling the registry's listeners. */
  rest(): void {
    this.#subject.tools.release()
    this.#version = -1
  }

  dispose(): void {
    this.#unmask()
    this.#unregister()
  }

  /** Reads the catalog again if it may have changed, and says whether it did. That leaves the mask lifted. */
  #list(): boolean {
    const { agent, tools, registry, ownTools } = this.#subject
    if (this.#version === registry.version) return false
    this.#version = registry.version
    this.#unmask()
    const others = registry.list(agent).filter(({ name }) => !ownTools.some((own) => own.name === name))
    tools.setTools([...others, ...ownTools], { ownScope: registry.ownScope(agent), pinned: registry.pinned })
    if (!tools.native.isDeferring) this.#unregister()
    else if (this.#registrations.length === 0)
      this.#registrations = ownTools.map((own) => registry.register(agent, own))
    return true
  }

  #apply(): void {
    const { agent, tools, registry } = this.#subject
    const usable = this.#usable
    // Loaded in the middle of a step, we leave that step's tools alone.
    if (!usable) return
    const deny = tools.unlisted().filter((name) => !usable.has(name))
    this.#unmask()
    this.#masked = new Set(deny)
    if (deny.length > 0) this.#lift = registry.restrict(agent, { deny })
  }

  #unmask(): void {
    this.#lift?.()
    this.#lift = undefined
  }

  #unregister(): void {
    for (const unregister of this.#registrations.splice(0)) unregister()
  }
}
