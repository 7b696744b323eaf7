import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { type Answer, type Call, streamAnswer } from './reply.ts'
import { type ModelRequest, readRequest, type Wire, type WireBody } from './request.ts'

export interface HttpError {
  status: number
  message: string
}

/** A string is said, and a list is called. */
export type Reply = string | Call[] | Answer | HttpError

/** A reply, or a function that makes one when its request arrives. */
export type Step = Reply | ((request: ModelRequest) => Reply | Promise<Reply>)

/**
 * One step for each request of the agent, after which the model says `done`. In the keyed form, `main`
 * scripts the top agent, and any other key scripts the subagent whose prompt holds `@@<key>`.
 */
export type Script = Step[] | Record<string, Step[]>

export interface RecordedRequest extends ModelRequest {
  /** The key of the script that answered. */
  agent: string
  reply: Reply
}

export interface Model {
  url: string
  requests: RecordedRequest[]
  /** What the script's functions threw, such as failed assertions. */
  failures: unknown[]
  /** Replaces what is left of the script. */
  play(script: Script): void
  close(): void
}

const WIRES: Record<string, Wire | undefined> = { messages: 'messages', completions: 'chat' }

/** Serves a scripted model on loopback. Any other path is a 404. */
export async function startModel(script: Script, { rejectToolAddition = false } = {}): Promise<Model> {
  let remaining = stepsByAgent(script)
  const requests: RecordedRequest[] = []
  const failures: unknown[] = []

  function agentOf({ session, messages }: ModelRequest): string {
    const earlier = requests.find((request) => request.session === session)
    const prompt = messages.flatMap(({ role, text }) => (role === 'user' ? [text] : [])).join('\n')
    return earlier?.agent ?? prompt.match(/(?<=@@)\w+/g)?.findLast((key) => remaining.has(key)) ?? 'main'
  }

  async function replyTo(request: ModelRequest, agent: string): Promise<Reply> {
    if (rejectToolAddition && request.additions.length > 0) {
      return { status: 400, message: 'tool_addition is not supported' }
    }
    if (request.purpose !== 'agent') return 'A summary of the conversation.'
    const step = remaining.get(agent)?.shift() ?? 'done'
    try {
      return typeof step === 'function' ? await step(request) : step
    } catch (error) {
      failures.push(error)
      return { status: 400, message: 'the script failed' }
    }
  }

  const server = http.createServer(async (incoming, response) => {
    const wire = WIRES[incoming.url?.split('/').at(-1) ?? '']
    if (!wire) return response.writeHead(404).end()
    const request = readRequest(wire, incoming.headers, (await json(incoming)) as WireBody)
    const agent = agentOf(request)
    const reply = await replyTo(request, agent)
    requests.push({ ...request, agent, reply })
    return send(response, request, reply)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    failures,
    play: (next) => void (remaining = stepsByAgent(next)),
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
}

function stepsByAgent(script: Script): Map<string, Step[]> {
  const scripts = Object.entries(Array.isArray(script) ? { main: script } : script)
  return new Map(scripts.map(([agent, steps]) => [agent, [...steps]]))
}

function send(response: http.ServerResponse, { wire, model }: ModelRequest, reply: Reply): void {
  const answer = typeof reply === 'string' ? { say: reply } : Array.isArray(reply) ? { calls: reply } : reply
  if ('status' in answer) {
    const error = { type: 'invalid_request_error', message: answer.message }
    response.writeHead(answer.status, { 'content-type': 'application/json' })
    response.end(JSON.stringify({ type: 'error', error }))
  } else {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(streamAnswer(wire, model, answer))
  }
}
