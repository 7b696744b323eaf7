import type * as Addon from '#addon'
import type { Hider, Subject } from './hider.ts'
import { sectionsOf } from './prompt.ts'
import type { ToolList } from './tool-list.ts'
import type { Assembly, ToolSchema } from './types.ts'

/**
 * Hides tools by leaving them out of the assembly, on hosts whose assembly carries them. The registry stays as it is.
 *
 * The catalog is what the other listeners left in the assembly, so a tool that one of them removes stays removed.
 */
export class Filter implements Hider {
  readonly #subject: Subject
  #listed: ToolList | undefined
  #version = -1
  #isCurrent = false

  constructor(subject: Subject) {
    this.#subject = subject
  }

  beforeStep(): void {
    this.#subject.ownTools.register()
  }

  observe(assembly: Assembly, version: number): void {
    const { agent, tools, registry, setPrompt } = this.#subject
    const listed = assembly.tools ?? []
    if (version !== this.#version || !this.#listed?.isSameAs(listed)) {
      this.#listed = registry.shared(listed, version)
      tools.setTools(this.#listed.tools, { ownScope: registry.ownScope(agent), pinned: registry.pinned })
    }
    setPrompt(sectionsOf(assembly))
    this.#version = version
    this.#isCurrent = true
  }

  fixedTools(): undefined {}

  toolsFor({ tools: listed }: Assembly, plan: Addon.Plan): ToolSchema[] | undefined {
    const { tools, ownTools } = this.#subject
    if (!listed || !plan.tools) return listed?.filter(({ name }) => !ownTools.wasRegistered(name))
    return plan.tools.flatMap((position) => {
      const { name } = tools.tools[position]!
      // The catalog may be from a later look than this assembly.
      return (listed[position]?.name === name ? listed[position] : listed.find((other) => other.name === name)) ?? []
    })
  }

  invalidate(): void {
    this.#isCurrent = false
  }

  refresh(): Promise<void> | undefined {
    const { agent, registry, assemblies } = this.#subject
    return this.#isCurrent && this.#version === registry.version ? undefined : assemblies.inspect(agent)
  }

  expose(): void {}

  dispose(): void {}
}
