import type * as Addon from '#addon'
import type { Hider, Subject } from './hider.ts'
import { sectionsOf } from './prompt.ts'
import { areSameTools } from './registry.ts'
import type { Assembly, Dispose, ToolSchema } from './types.ts'

/** Hides tools with a restriction on the agent: the only way in PTC mode, and on hosts whose assembly has no tools. */
export class Mask implements Hider {
  readonly #subject: Subject
  #lift: Dispose | undefined
  #version = -1
  #isCurrent = false
  #pinned = ''
  #ownNames = ''
  /** The names in this step's request. Absent while nothing is deferred, and until our first step. */
  #offered: ReadonlySet<string> | undefined
  /** The loaded tools that this step may run too. */
  readonly #exposed = new Set<string>()
  #masked = new Set<string>()
  /** The tools that the host has turned on since our first step, because the agent now needs them. */
  readonly #turnedOn = new Set<string>()
  /** The prompt with no tool masked, since the host leaves out a masked tool's guidance. Absent if the catalog is newer. */
  #wholePrompt: Addon.Section[] | undefined
  #isPromptCurrent = false

  constructor(subject: Subject) {
    this.#subject = subject
  }

  beforeStep(): void {
    const { tools, ownTools } = this.#subject
    // With the mask on, the host has few schemas to copy.
    if (!this.#isPromptCurrent && this.#wholePrompt) this.observe(this.#peek())
    let wasLifted = this.#list()
    if (!this.#wholePrompt) {
      this.#unmask()
      wasLifted = true
      this.#wholePrompt = sectionsOf(this.#peek())
      this.#subject.setPrompt(this.#wholePrompt)
    }
    this.#isPromptCurrent = true
    const offered = tools.native.plan(null, tools.define).tools?.map((position) => tools.tools[position]!.name)
    if (offered) ownTools.register()
    else if (ownTools.areRegistered) ownTools.unregister()
    const isSame = offered?.length === this.#offered?.size && (offered ?? []).every((name) => this.#offered?.has(name))
    if (isSame && !wasLifted && this.#exposed.size === 0) return
    this.#offered = offered && new Set(offered)
    this.#exposed.clear()
    this.#apply()
  }

  observe(assembly: Assembly): void {
    const sections = new Map(this.#wholePrompt?.map((section) => [section.name, section]))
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
    this.#isCurrent = this.#isPromptCurrent = false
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
    const { agent, tools, registry, ownTools } = this.#subject
    const own = ownTools.current()
    const ownNames = own.map((tool) => tool.name).join()
    const isSameVersion = this.#version === registry.version
    const isCurrent = this.#isCurrent && isSameVersion && !registry.hasConditionalTools
    if (isCurrent && this.#ownNames === ownNames) return false
    this.#unmask()
    const listed = [...registry.list(agent).filter(({ name }) => !own.some((tool) => tool.name === name)), ...own]
    const pinned = JSON.stringify(registry.pinned)
    // The registry lists its own definitions, so the same objects are the same tools at any version.
    const isSame =
      areSameTools(listed, tools.tools) && (isSameVersion || listed.every((tool, at) => tool === tools.tools[at]))
    if (!isSame && isSameVersion && this.#offered && registry.hasConditionalTools) {
      const known = new Set(tools.tools.map((tool) => tool.name))
      for (const { name } of listed) if (!known.has(name)) this.#turnedOn.add(name)
    }
    if (!isSame || pinned !== this.#pinned) {
      const ownScope = [...registry.ownScope(agent), ...registry.conditional(agent), ...this.#turnedOn]
      tools.setTools(listed, { ownScope, pinned: registry.pinned })
      this.#wholePrompt = undefined
    }
    this.#version = registry.version
    this.#isCurrent = true
    this.#pinned = pinned
    this.#ownNames = ownNames
    return true
  }

  #peek(): Assembly {
    const { agent, assemblies } = this.#subject
    return assemblies.peek(agent) ?? { sections: [], contexts: [], variables: {} }
  }

  #apply(): void {
    const { agent, tools, registry } = this.#subject
    const offered = this.#offered
    this.#unmask()
    const deny = offered
      ? tools.native
          .deferrable()
          .map((position) => tools.tools[position]!.name)
          .filter((name) => !offered.has(name) && !this.#exposed.has(name))
      : []
    this.#masked = new Set(deny)
    if (deny.length > 0) this.#lift = registry.restrict(agent, { deny })
  }

  #unmask(): void {
    this.#lift?.()
    this.#lift = undefined
  }
}
