import type * as Addon from '#addon'
import type { Hider, Subject } from './hider.ts'
import { Listing } from './listing.ts'
import { sectionsOf } from './prompt.ts'
import type { Assembly, Dispose, ToolSchema } from './types.ts'

/** Hides tools with a restriction on the agent: the only way in PTC mode, and on hosts whose assembly has no tools. */
export class Mask implements Hider {
  readonly #subject: Subject
  readonly #listing: Listing
  #lift: Dispose | undefined
  /** The names in this step's request. Absent while nothing is deferred, and until our first step. */
  #offered: ReadonlySet<string> | undefined
  /** The loaded tools that this step may run too. */
  readonly #exposed = new Set<string>()
  #masked = new Set<string>()
  /** The prompt with the guidance that the host leaves out for a masked tool, and the catalog that it is for. */
  #whole: { sections: Addon.Section[]; revision: number } | undefined
  #isPromptCurrent = false

  constructor(subject: Subject) {
    this.#subject = subject
    this.#listing = new Listing(subject.agent, subject.tools, subject.registry)
  }

  beforeStep(): void {
    const { tools, ownTools } = this.#subject
    // With the mask on, the host has few schemas to copy.
    if (this.#whole && !this.#isPromptCurrent) this.observe(this.#peek())
    this.#isPromptCurrent = true
    this.#list()
    if (this.#whole?.revision !== this.#listing.revision) this.#readWholePrompt()

    const planned = tools.native.plan(null, tools.define).tools
    const offered = planned && this.#namesOf(planned)
    if (offered) ownTools.register()
    else if (ownTools.areRegistered) ownTools.unregister()
    const isSame = offered?.length === this.#offered?.size && (offered ?? []).every((name) => this.#offered?.has(name))
    if (isSame && this.#lift && this.#exposed.size === 0) return
    this.#offered = offered && new Set(offered)
    this.#listing.hasBegun = true
    this.#exposed.clear()
    this.#apply()
  }

  observe(assembly: Assembly): void {
    const sections = new Map(this.#whole?.sections.map((section) => [section.name, section]))
    for (const section of sectionsOf(assembly)) if (section.text) sections.set(section.name, section)
    this.#subject.setPrompt([...sections.values()])
  }

  fixedTools(): number[] | undefined {
    const offered = this.#offered
    if (!offered) return undefined
    const positions: number[] = []
    this.#subject.tools.tools.forEach(({ name }, position) => offered.has(name) && positions.push(position))
    return positions
  }

  toolsFor(assembly: Assembly): ToolSchema[] | undefined {
    return assembly.tools
  }

  invalidate(): void {
    this.#listing.invalidate()
    this.#isPromptCurrent = false
  }

  refresh(): undefined {
    if (this.#list()) this.#apply()
  }

  expose(name: string): void {
    if (!this.#masked.has(name)) return
    this.#exposed.add(name)
    this.#list()
    this.#apply()
  }

  dispose(): void {
    this.#unmask()
  }

  /** Reads the catalog again if it may have changed, and says whether it did. That leaves the mask lifted. */
  #list(): boolean {
    const own = this.#subject.ownTools.current()
    if (!this.#listing.isStale(own)) return false
    this.#unmask()
    this.#listing.read(own)
    return true
  }

  /** The servers' tools have no guidance, and copying their schemas would be most of the host's work. */
  #readWholePrompt(): void {
    this.#apply(new Set(this.#namesOf(this.#subject.tools.native.builtIn())))
    this.#whole = { sections: sectionsOf(this.#peek()), revision: this.#listing.revision }
    this.#unmask()
    this.#subject.setPrompt(this.#whole.sections)
  }

  #peek(): Assembly {
    const { agent, assemblies } = this.#subject
    return assemblies.peek(agent) ?? { sections: [], contexts: [], variables: {} }
  }

  /** Masks every deferrable tool but those `offered`, and those exposed. */
  #apply(offered = this.#offered): void {
    const { agent, tools, registry } = this.#subject
    this.#unmask()
    const deferrable = offered ? this.#namesOf(tools.native.deferrable()) : []
    const deny = deferrable.filter((name) => !offered?.has(name) && !this.#exposed.has(name))
    this.#masked = new Set(deny)
    if (deny.length > 0) this.#lift = registry.restrict(agent, { deny })
  }

  #namesOf(positions: readonly number[]): string[] {
    const { tools } = this.#subject.tools
    return positions.map((position) => tools[position]!.name)
  }

  #unmask(): void {
    this.#lift?.()
    this.#lift = undefined
  }
}
