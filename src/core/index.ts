/** The engine, for any Node program: search, the policy and each agent's loaded set. It needs no DSH. */

export type { Match, Reply, Savings, Status, ToolStatus } from '../../index.d.ts'
export { AgentTools, type Execution } from './agent-tools.ts'
export type { ToolDefinition } from './encode.ts'
export { Engine, type EngineOptions, type Settings } from './engine.ts'
export { ToolIndex, type SearchHit } from './tool-index.ts'
