import type { AgentTools } from '../../core/index.ts'
import type { Registry } from './registry.ts'
import type { Agent, Assembly, Tool, ToolSchema } from './types.ts'

/** One way of keeping an agent's hidden tools from its model. Every way follows the same decisions. */
export interface Hider {
  /** The host is about to capture the tools of a step. */
  beforeStep(): void
  /** An assembly came through, begun when the registry had `version`. */
  observe(assembly: Assembly, version: number): void
  /** The tool list for that assembly. */
  toolsFor(assembly: Assembly): ToolSchema[] | undefined
  /** Brings the catalog up to date between assemblies. */
  refresh(): Promise<void> | undefined
  /** Lets the host run a loaded tool for the rest of this step. */
  expose(name: string): void
  /** The agent has gone idle. */
  rest(): void
  /** Undoes everything. */
  dispose(): void
}

/** What a hider works on. */
export interface Subject {
  agent: Agent
  tools: AgentTools<ToolSchema>
  registry: Registry
  /** The tools to add to the agent's own scope. */
  ownTools: readonly Tool[]
  /** Has the host assemble a prompt that only `observe` sees. */
  inspect(): Promise<void>
}
