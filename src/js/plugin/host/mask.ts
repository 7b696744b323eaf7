import type { Hider, Subject } from './hider.ts'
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

  constructor(subject: Subject) {
    this.#subject = subject
  }

  beforeStep(): void {
    const { tools, ownTools } = this.#subject
    const wasLifted = this.#list()
    const offered = tools.native.plan(null, tools.define).tools?.map((position) => tools.tools[position]!.name)
    if (offered) ownTools.register()
    else if (ownTools.areRegistered) ownTools.unregister()
    const isSame = offered?.length === this.#offered?.size && (offered ?? []).every((name) => this.#offered?.has(name))
    if (isSame && !wasLifted && this.#exposed.size === 0) return
    this.#offered = offered && new Set(offered)
    this.#exposed.clear()
    this.#apply()
  }

  observe(): void {}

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
    this.#isCurrent = false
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
    if (this.#isCurrent && isSameVersion && this.#ownNames === ownNames) return false
    this.#unmask()
    const listed = [...registry.list(agent).filter(({ name }) => !own.some((tool) => tool.name === name)), ...own]
    const pinned = JSON.stringify(registry.pinned)
    // The registry lists its own definitions, so the same objects are the same tools at any version.
    const isSame =
      areSameTools(listed, tools.tools) && (isSameVersion || listed.every((tool, at) => tool === tools.tools[at]))
    if (!isSame || pinned !== this.#pinned)
      tools.setTools(listed, { ownScope: registry.ownScope(agent), pinned: registry.pinned })
    this.#version = registry.version
    this.#isCurrent = true
    this.#pinned = pinned
    this.#ownNames = ownNames
    return true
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
