export type { ToolDefinition } from './encode.ts'
export { ToolIndex, type SearchHit } from './tool-index.ts'
