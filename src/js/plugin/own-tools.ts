import type * as Addon from '#addon'
import type { Execution } from '../core/index.ts'
import type { Conversation } from './conversation.ts'
import type { Block, Tool, ToolCall, ToolSchema } from './host/types.ts'
import { DEFER_EXECUTE_TOOL_NAME, TOOL_SEARCH_NAME } from './names.ts'
import type { Runtime } from './runtime.ts'

const STRING = { type: 'string' }

function objectOf(properties: Record<string, object>): object {
  return { type: 'object', properties, required: Object.keys(properties) }
}

const SEARCH_VALUE = objectOf({
  matches: { type: 'array', items: objectOf({ name: STRING, description: STRING, status: STRING }) },
  remainingDeferred: { type: 'integer' },
  text: STRING,
})

interface ExecuteValue {
  toolName: string
  status: Addon.Match['status']
  content: readonly Block[]
  receipt: Addon.Receipt
}

/** The tools to add to one agent's scope. A program has no use for `defer_execute_tool`. */
export function ownTools(runtime: Runtime, conversation: Conversation): Tool[] {
  const schema = (name: string): ToolSchema => runtime.engine.tools.find((tool) => tool.name === name)!
  const search = toolSearch(schema(TOOL_SEARCH_NAME), runtime, conversation)
  if (conversation.route.codeMode) return [search]
  return [search, deferExecuteTool(schema(DEFER_EXECUTE_TOOL_NAME), runtime, conversation)]
}

function toolSearch(schema: ToolSchema, runtime: Runtime, conversation: Conversation): Tool<Addon.Reply> {
  return {
    ...schema,
    output: {
      schema: SEARCH_VALUE,
      render: (_, reply) => textBlocks(reply.text),
      presentationMeta: (_, reply) => reply.receipt,
    },
    async execute(args): Promise<Addon.Reply> {
      const reply = await runtime.ask(conversation, (tools) => tools.search(args))
      // The next `run_code` may be in this same step.
      if (conversation.route.codeMode) for (const name of reply.receipt.listed) conversation.expose(name)
      return reply
    },
  }
}

function deferExecuteTool(schema: ToolSchema, runtime: Runtime, conversation: Conversation): Tool<ExecuteValue> {
  // A tool can fail only by throwing a message, so a proxied error's blocks are put back afterwards.
  const failures = new WeakMap<ToolCall, { message: string; content: readonly Block[] }>()

  async function run(call: ToolCall, proxied: NonNullable<Execution<ToolSchema>['call']>): Promise<readonly Block[]> {
    conversation.expose(proxied.tool.name)
    const result = await runtime.registry.execute(call, proxied.tool.name, proxied.arguments)
    for (const context of result.additionalContexts ?? []) call.deferContext(context)
    if (result.concludesTurn) call.concludeTurn()
    if (!result.isError) return [...result.content, ...textBlocks(proxied.afterSuccess)]
    const message = result.error?.message ?? 'the call failed'
    failures.set(call, { message, content: [...result.content, ...textBlocks(proxied.afterError)] })
    throw new Error(message)
  }

  return {
    ...schema,
    output: {
      schema: objectOf({ toolName: STRING, status: STRING }),
      render: (_, value) => value.content,
      presentationMeta: (_, value) => value.receipt,
    },
    async execute(args, call): Promise<ExecuteValue> {
      const { reply, call: proxied } = await runtime.ask(conversation, (tools) => tools.execute(args))
      const { name: toolName = '', status = 'unavailable' } = reply.matches[0] ?? {}
      const content = proxied ? await run(call, proxied) : textBlocks(reply.text)
      return { toolName, status, content, receipt: reply.receipt }
    },
    finalizeContent(call, result) {
      const failure = failures.get(call)
      return failure && result.error?.message === failure.message ? failure.content : undefined
    },
  }
}

function textBlocks(text: string | undefined): Block[] {
  return text === undefined ? [] : [{ type: 'text', text }]
}
