import type * as Addon from '#addon'
import type { AgentHandle } from '../../core/internal/agent-handle.ts'
import type { Assemblies } from './assemblies.ts'
import type { Registry } from './registry.ts'
import type { Agent, Assembly, Tool, ToolSchema } from './types.ts'

/** One way of keeping an agent's hidden tools from its model. Every way applies the same plans. */
export interface Hider {
  /** The host is about to capture the tools of a step. */
  beforeStep(): void
  /** An assembly came through, begun when the registry had `version`. */
  observe(assembly: Assembly, version: number): void
  /** The positions of the open step's tools, if they can no longer change. */
  fixedTools(): number[] | undefined
  /** The tool list for that assembly under `plan`. */
  toolsFor(assembly: Assembly, plan: Addon.Plan): ToolSchema[] | undefined
  /** The catalog may have changed without a word from the registry. */
  invalidate(): void
  /** Brings the catalog up to date between assemblies. */
  refresh(): Promise<void> | undefined
  /** Lets the host run a loaded tool for the rest of this step. */
  expose(name: string): void
  /** Undoes everything. */
  dispose(): void
}

/** What a hider works on. */
export interface Subject {
  agent: Agent
  tools: AgentHandle<ToolSchema>
  registry: Registry
  assemblies: Assemblies
  /** The tools that we add to the agent's own scope. */
  ownTools: {
    current(): readonly Tool[]
    register(): void
    unregister(): void
    wasRegistered(name: string): boolean
    readonly areRegistered: boolean
    readonly searchName: string
  }
  /** Tells the addon what the host's prompt says. */
  setPrompt(sections: Addon.Section[]): void
}
