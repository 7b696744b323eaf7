import { randomUUID } from 'node:crypto'
import type { Wire } from './request.ts'

/** A tool's name and its arguments. */
export type Call = [name: string, args?: unknown]

/** What the model says and calls. `inputTokens` is the usage that it reports, which drives compaction. */
export interface Answer {
  say?: string
  calls?: Call[]
  inputTokens?: number
}

/** The server-sent events that stream an answer. */
export function streamAnswer(wire: Wire, model: string, { say, calls = [], inputTokens = 100 }: Answer): string {
  const uses = calls.map(([name, args = {}]) => ({
    id: `call_${randomUUID().slice(0, 8)}`,
    name,
    json: JSON.stringify(args),
  }))
  return (wire === 'chat' ? chatEvents : messagesEvents)({ model, say, uses, inputTokens }).join('\n\n') + '\n\n'
}

interface Turn {
  model: string
  say: string | undefined
  uses: { id: string; name: string; json: string }[]
  inputTokens: number
}

function messagesEvents({ model, say, uses, inputTokens }: Turn): string[] {
  const blocks = [
    ...(say ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: say } }] : []),
    ...uses.map(({ id, name, json }) => ({
      start: { type: 'tool_use', id, name, input: {} },
      delta: { type: 'input_json_delta', partial_json: json },
    })),
  ]
  const usage = { input_tokens: inputTokens, output_tokens: 0 }
  const stop_reason = uses.length > 0 ? 'tool_use' : 'end_turn'
  return [
    { type: 'message_start', message: { id: randomUUID(), role: 'assistant', model, content: [], usage } },
    ...blocks.flatMap(({ start, delta }, index) => [
      { type: 'content_block_start', index, content_block: start },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: 1 } },
    { type: 'message_stop' },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`)
}

function chatEvents({ model, say, uses, inputTokens }: Turn): string[] {
  const tool_calls = uses.map(({ id, name, json }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: json },
  }))
  const finish_reason = uses.length > 0 ? 'tool_calls' : 'stop'
  const chunk = {
    id: randomUUID(),
    object: 'chat.completion.chunk',
    model,
    choices: [{ index: 0, delta: { role: 'assistant', content: say, tool_calls }, finish_reason }],
    usage: { prompt_tokens: inputTokens, completion_tokens: 1, total_tokens: inputTokens + 1 },
  }
  return [`data: ${JSON.stringify(chunk)}`, 'data: [DONE]']
}
