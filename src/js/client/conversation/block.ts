import type { ToolBlock } from '../host.ts'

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
