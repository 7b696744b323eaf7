import type { ToolBlock } from '../host.ts'

export interface Found {
  name: string
  description: string
  status: 'loaded' | 'already_loaded' | 'unavailable' | 'deferred'
}

/** What our tools store with a result. An older log has only `listed` and `proxied`. */
export interface Receipt {
  listed?: string[]
  proxied?: string[]
  groups?: { query?: string; tools: Found[] }[]
  /** The tool that ran by proxy. */
  ran?: string
}

/** `undefined` after an error, and for another plugin's tool of the same name. */
export function receiptOf({ meta }: ToolBlock): Receipt | undefined {
  return meta instanceof Object && 'lazyTools' in meta ? (meta as Receipt) : undefined
}

export function isRunning(block: ToolBlock): boolean {
  return block.kind === undefined
}

/** The arguments as the model wrote them, which may be any text. */
export function argumentsOf(block: ToolBlock): string {
  return block.call?.argsRaw ?? block.argsRaw ?? ''
}

export function outputOf({ content = [] }: ToolBlock): string {
  return content.flatMap(({ text }) => text ?? []).join('\n')
}

export function firstLine(text: string): string {
  return text.split('\n', 1)[0] ?? ''
}
