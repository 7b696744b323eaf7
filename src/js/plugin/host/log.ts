import type * as Addon from '#addon'
import { requestEvent } from '../../core/internal/agent-handle.ts'
import { COMMAND_NAME, DEFER_EXECUTE_TOOL_NAME, TOOL_SEARCH_NAME } from '../names.ts'
import { modelId } from './route.ts'
import { isProxied } from './dispatch.ts'
import type { Block, Message, RequestHeader, Session, SessionEvent } from './types.ts'

/** How much of each end of a long text is read for tool names. */
const EDGE_CHARS = 32_000
/** Enough of an error to hold our denial and its schema. */
const ERROR_CHARS = 33_000
/** Enough of a provider's message to name what it refused. */
const FAILURE_CHARS = 4000

/** The kind of source of our notices. */
const NOTICE_SOURCE = 'lazy-tools'

interface Chunk {
  reason?: { failure?: { code?: unknown; message?: unknown } }
}

interface ResultMessage {
  source: { callId: string }
  isError?: boolean
  /** On 0.1, one `tool-result` block that holds the content and the flag. */
  content: readonly (Block & { content?: readonly Block[]; isError?: boolean })[]
}

/** The fields that we read, of any event. */
interface EventData {
  header: RequestHeader
  reason?: string
  startsSeries?: boolean
  usage?: { inputTokens: number; cacheReadTokens?: number; cacheWriteTokens?: number; outputTokens?: number }
  /** On 0.1 each chunk is an event; from 0.2 a failed attempt holds them all. */
  chunk?: Chunk
  stream?: readonly { chunk?: Chunk }[]
  message: ResultMessage
  source: Message['source']
  callId: string
  subCallId: string
  name: string
  args?: string
  meta?: { lazyTools?: unknown }
  provider?: string
  content?: readonly Block[]
}

/** Translates one conversation's log, of any version, for the addon. */
export class LogReader {
  /** The tools that the model has called and that have not answered yet, by call id. */
  readonly openCalls = new Map<string, string>()
  isInStep = false

  read(event: SessionEvent): Addon.Event | undefined {
    const data = event.data as EventData
    switch (event.type) {
      case 'step/start':
        this.isInStep = true
        return undefined
      case 'step/end':
        this.isInStep = false
        return { type: 'StepEnd' }
      case 'request/header': {
        const { tools = [], config } = data.header
        return requestEvent(tools, config && modelId(config), data.reason === 'series' || data.startsSeries === true)
      }
      case 'developer/message':
        return data.message.content.some((block) => block.type === 'tool-addition') ? { type: 'Addition' } : undefined
      case 'assistant/chunk':
      case 'assistant/attempt':
        return failureIn(data.chunk ?? data.stream?.at(-1)?.chunk)
      case 'assistant/message': {
        const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0 } = data.usage ?? {}
        const promptTokens = inputTokens + cacheReadTokens + cacheWriteTokens
        return { type: 'Answer', promptTokens, cachedTokens: cacheReadTokens, outputTokens }
      }
      case 'tool/call':
        this.openCalls.set(data.callId, data.name)
        return { type: 'Call', name: data.name }
      case 'tool/result':
        return this.#result(data)
      case 'tool/ptc-dispatch':
      case 'tool/code-dispatch':
        if (isProxied(data.subCallId)) return undefined
        return { type: 'Result', name: data.name, bytes: 0, meta: receiptOf(data) }
      case 'user/message':
        return ownMessage(data)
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

  #result(data: EventData): Addon.Event | undefined {
    const { callId } = data.message.source
    const name = this.openCalls.get(callId)
    // Pruning logs an old result again.
    if (name === undefined) return undefined
    this.openCalls.delete(callId)
    const { content = [], isError } = data.message.content.find(({ type }) => type === 'tool-result') ?? data.message
    const error = isError ? content[0]?.text?.slice(0, ERROR_CHARS) : undefined
    return { type: 'Result', name, bytes: bytesOf(content), error, meta: receiptOf(data) }
  }
}

function failureIn(chunk: Chunk | undefined): Addon.Event | undefined {
  const failure = chunk?.reason?.failure
  return (
    failure && { type: 'Failure', code: String(failure.code), message: String(failure.message).slice(0, FAILURE_CHARS) }
  )
}

/** What a logged message holds of ours: a notice, or in format 1 some runtime contexts. */
function ownMessage({ source, content = [] }: EventData): Addon.Event | undefined {
  if (source.kind === NOTICE_SOURCE) {
    return { type: 'Notice', record: JSON.stringify(source.record ?? null), bytes: bytesOf(content) }
  }
  return Array.isArray(source.sections)
    ? { type: 'Contexts', names: source.sections.map(({ name }) => String(name)) }
    : undefined
}

function bytesOf(content: readonly Block[]): number {
  return content.reduce((bytes, block) => bytes + Buffer.byteLength(block.text ?? ''), 0)
}

function receiptOf({ meta }: EventData): string | undefined {
  return meta?.lazyTools === undefined ? undefined : JSON.stringify(meta)
}

/** The log so far. The host has deprecated its only reader, and without one the last request stands in for it. */
export function eventsOf(session: Session, warn: (message: string) => void): readonly SessionEvent[] {
  const events = session.snapshotEvents?.() ?? session.events
  if (events) return events
  const last = session.requestHeader()
  if (!last) return []
  warn('this version of DSH does not let its log be read, so a resumed conversation keeps only its listed tools.')
  // After a request of our tools alone, the others read as loads.
  const ours = last.tools?.filter(({ name }) => name === TOOL_SEARCH_NAME || name === DEFER_EXECUTE_TOOL_NAME)
  return [{ ...last, tools: ours }, last].map((header) => ({ type: 'request/header', data: { header } }))
}

/** What a message on its way to the model asks for. Our own notices ask for nothing. */
export function messageEvent({ source, content }: Message, session: Session): Addon.Event | undefined {
  if (source.kind === NOTICE_SOURCE) return undefined
  const fromParent = source.senderSessionId !== undefined && source.senderSessionId === session.header.parentSession
  const form = typeof source.form === 'string' ? source.form : undefined
  return { type: 'Message', source: String(source.plugin ?? source.kind), form, fromParent, text: textOf(content) }
}

export function noticeMessage({ text, record }: Addon.Notice): Message & { id: string; role: 'user' } {
  const content = [{ type: 'text', text }]
  return { id: crypto.randomUUID(), role: 'user', content, source: { kind: NOTICE_SOURCE, record } }
}

export function textOf(content: readonly Block[]): string {
  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
  return text.length > 2 * EDGE_CHARS ? `${text.slice(0, EDGE_CHARS)}\n${text.slice(-EDGE_CHARS)}` : text
}
