import type * as Addon from '#addon'
import { COMMAND_NAME } from '../names.ts'
import type { Block, Message, Session, SessionEvent } from './types.ts'

/** How much of each end of a long text is read for tool names. */
const EDGE_CHARS = 32_000
/** Enough of an error to tell our denial, and whether a schema follows it. */
const ERROR_CHARS = 500

interface ResultMessage {
  source: { callId: string }
  isError?: boolean
  /** On 0.1, one `tool-result` block that holds the content and the flag. */
  content: readonly (Block & { content?: readonly Block[]; isError?: boolean })[]
}

/** The fields that we read, of any event. */
interface EventData {
  header: { tools?: readonly { name: string }[] }
  reason?: string
  startsSeries?: boolean
  usage?: { inputTokens: number; cacheReadTokens?: number; cacheWriteTokens?: number }
  message: ResultMessage
  source: Message['source']
  callId: string
  name: string
  args?: string
  meta?: { lazyTools?: unknown }
  provider?: string
}

/** Translates one conversation's log, of any version, for the addon. */
export class LogReader {
  /** The tools that the model has called and that have not answered yet, by call id. */
  readonly openCalls = new Map<string, string>()

  read(event: SessionEvent): Addon.LogEvent | undefined {
    const data = event.data as EventData
    switch (event.type) {
      case 'request/header': {
        const tools = data.header.tools?.map((tool) => tool.name) ?? []
        return { type: 'Request', tools, startsSeries: data.reason === 'series' || data.startsSeries === true }
      }
      case 'developer/message':
        return data.message.content.some((block) => block.type === 'tool-addition') ? { type: 'Addition' } : undefined
      case 'assistant/attempt':
        return { type: 'Failure' }
      case 'assistant/message': {
        const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0 } = data.usage ?? {}
        return { type: 'Answer', promptTokens: inputTokens + cacheReadTokens + cacheWriteTokens }
      }
      case 'tool/call':
        this.openCalls.set(data.callId, data.name)
        return { type: 'Call', name: data.name }
      case 'tool/result':
        return this.#result(data)
      case 'tool/ptc-dispatch':
      case 'tool/code-dispatch':
        return { type: 'Result', name: data.name, meta: receiptOf(data) }
      case 'user/message':
        return data.source.sections && { type: 'Notes', names: data.source.sections.map((section) => section.name) }
      case 'command/run':
        return data.name === COMMAND_NAME ? { type: 'Command', input: data.args ?? '' } : undefined
      case 'goal/change':
        return { type: 'Goal' }
      case 'subagent/descriptor':
        return { type: 'Delegation', provider: data.provider ?? '' }
      case 'compaction/prune':
        return { type: 'Pruning' }
      case 'compaction/summary':
        return { type: 'Compaction' }
      default:
        return undefined
    }
  }

  #result(data: EventData): Addon.LogEvent | undefined {
    const { callId } = data.message.source
    const name = this.openCalls.get(callId)
    // Pruning logs an old result again.
    if (name === undefined) return undefined
    this.openCalls.delete(callId)
    const { content = [], isError } = data.message.content.find(({ type }) => type === 'tool-result') ?? data.message
    const error = isError ? content[0]?.text?.slice(0, ERROR_CHARS) : undefined
    return { type: 'Result', name, error, meta: receiptOf(data) }
  }
}

function receiptOf({ meta }: EventData): string | undefined {
  return meta?.lazyTools === undefined ? undefined : JSON.stringify(meta)
}

export function eventsOf(session: Session): readonly SessionEvent[] {
  return session.snapshotEvents?.() ?? session.events ?? []
}

export function messageOf({ source, content }: Message, session: Session): Addon.Message {
  const fromParent = source.senderSessionId !== undefined && source.senderSessionId === session.header.parentSession
  return { source: source.plugin ?? source.kind, form: source.form, fromParent, text: textOf(content) }
}

export function textOf(content: readonly Block[]): string {
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
  return text.length > 2 * EDGE_CHARS ? `${text.slice(0, EDGE_CHARS)}\n${text.slice(-EDGE_CHARS)}` : text
}

/**
 * Logs what the host logs when a request series starts, so that its retry folds native additions into the tool list.
 * Its hooks can start a series only with the next turn, by when this one has failed.
 */
export function startSeries(session: Session): void {
  session.append('request/header', { header: session.requestHeader(), reason: 'series' })
}
