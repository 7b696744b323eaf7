import fs from 'node:fs'
import path from 'node:path'
import {
  type Call,
  type ModelRequest,
  runDsh,
  type RunOptions,
  scratchFolder,
  type ToolDefinition,
  workspaceOf,
} from '../../__test__/harness/index.ts'
import type { Need } from './needs.ts'

export interface Conversation {
  /** The MCP tools that are attached. */
  catalog: ToolDefinition[]
  /** The tool calls that the task takes. Searches come on top. */
  steps: number
  /** Spread evenly over the steps. Every other step reads a file. */
  needs: Need[]
  /** The lines in each file and each MCP result. */
  resultLines: number
}

const TASK = 'The cart total is wrong after a discount. Find the cause and fix it.'

/** Plays a conversation through the real host, and returns its requests. A step that fails throws. */
export async function play(conversation: Conversation, options: RunOptions): Promise<ModelRequest[]> {
  const { catalog, steps, needs, resultLines } = conversation
  const home = scratchFolder()
  const result = Array.from({ length: resultLines }, (_, n) => `  total += price(items[${n}], rates.discount)`).join(
    '\n',
  )
  const needAt = new Map(needs.map((need, at) => [Math.floor(((at + 0.5) * steps) / needs.length), need]))
  const searched = new Set<Need>()
  let schemasSeen = ''
  let step = 0

  /** Calls a listed tool directly and one whose schema it was shown by proxy, and searches for any other. */
  function nextCall({ tools, results }: ModelRequest): Call | undefined {
    for (const { name, text, isError } of results) {
      if (isError) throw new Error(`${name} failed: ${text}`)
      if (name === 'tool_search') schemasSeen += text
    }
    if (step === steps) return undefined
    const need = needAt.get(step)
    if (need && !tools.includes(need.tool) && !new RegExp(`\\b${need.tool}\\b`).test(schemasSeen)) {
      if (searched.has(need)) throw new Error(`"${need.query}" did not find ${need.tool}`)
      searched.add(need)
      return ['tool_search', { queries: [need.query] }]
    }
    step++
    if (!need) {
      fs.writeFileSync(path.join(workspaceOf(home), `cart${step}.ts`), result)
      return ['read', { file_path: `cart${step}.ts` }]
    }
    if (tools.includes(need.tool)) return [need.tool, need.args]
    return ['defer_execute_tool', { toolName: need.tool, params: need.args }]
  }

  const reply = (request: ModelRequest) => {
    const call = nextCall(request)
    return call ? [call] : 'The total is right now.'
  }
  const script = Array.from({ length: steps + needs.length + 1 }, () => reply)
  const tools = catalog.map((tool) => ({ ...tool, result }))
  const run = await runDsh({ ...options, home, task: TASK, tools, script })
  if (run.status !== 0 || step < steps) throw new Error(`The conversation ended at step ${step}.\n${run.stderr}`)
  return run.requests
}
