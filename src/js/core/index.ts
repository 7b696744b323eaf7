/** The engine, for any Node program: search, the policy and each agent's loaded set. It needs no DSH. */

export type { Explanation, Match, Reply, Savings, Status, ToolStatus, WordMatch } from '#addon'
export { AgentTools, type Execution } from './agent-tools.ts'
export type { ToolDefinition } from './encode.ts'
export { Engine, type EngineOptions, type Settings } from './engine.ts'
export { ToolIndex, type SearchHit, type SearchOptions } from './tool-index.ts'
