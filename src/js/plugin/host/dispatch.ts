import type { ToolCall, ToolResult } from './types.ts'

/**
 * The event of a nested call, by the format of the log. An event that a format does not know makes the conversation
 * impossible to resume, so nothing is written to a later one.
 */
const EVENTS = ['code-dispatch', 'code-dispatch', 'code-dispatch', 'ptc-dispatch', 'ptc-dispatch']

const SUFFIX = ':proxied'

/** Whether a logged nested call only repeats a proxied one. */
export function isProxied(subCallId: string): boolean {
  return subCallId.endsWith(SUFFIX)
}

/** Runs a proxied call, and logs it as `run_code` logs its own, so that the host shows the real tool's card. */
export async function logAsNested(
  { callId, agent }: ToolCall,
  name: string,
  argumentsJson: string,
  run: () => Promise<ToolResult>,
): Promise<ToolResult> {
  const event = agent && EVENTS[agent.session.header.version]
  if (!event) return run()
  // The log refuses a value that JSON would not give back, such as -0.
  const args: unknown = JSON.parse(JSON.stringify(JSON.parse(argumentsJson)))
  const dispatch = { rootCallId: callId, parentCallId: callId, subCallId: callId + SUFFIX, name, arguments: args }
  agent.session.append(`tool/${event}-start`, dispatch)
  const result = await run()
  const { isError, content, meta } = result
  agent.session.append(`tool/${event}`, { ...dispatch, isError, content, ...(meta !== undefined && { meta }) })
  return result
}
