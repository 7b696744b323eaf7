import type * as Addon from '#addon'
import { LogReader } from '../host/log.ts'
import type { Header } from '../host/types.ts'
import type { LoggedEvent } from './host.ts'

export function mayBeActivity(eventType: string): boolean {
  return eventType.startsWith('tool/') || eventType === 'assistant/message'
}

/** Picks the answers and the finished calls out of one session's events, live or logged. */
export class ActivityReader {
  readonly #header: Header
  readonly #log = new LogReader()

  constructor(header: Header) {
    this.#header = header
  }

  read(event: LoggedEvent): Addon.Activity | undefined {
    const { time } = event
    // A fork's log begins with a copy of its parent's.
    if (this.#header.parentSession !== undefined && time < this.#header.createdAt) return undefined
    const read = mayBeActivity(event.type) ? this.#log.read(event) : undefined
    if (read?.type === 'Answer') return { time }
    if (read?.type !== 'Result') return undefined
    const failed = read.error !== undefined || (event.data as { isError?: boolean }).isError
    return { time, tool: read.name, failed, receipt: read.meta }
  }
}

/** The conversation that a user began, of which `header` is a part or the whole. */
export function rootOf(header: Header, find: (id: string) => Header | undefined): Header | undefined {
  const visited = new Set<Header>()
  let root: Header | undefined = header
  while (root?.origin === 'subagent') {
    if (visited.has(root)) return undefined
    visited.add(root)
    root = find(root.parentSession ?? '')
  }
  return root
}
