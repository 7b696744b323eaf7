/** `npm run bench -- cost --data <folder>`: what scripted conversations cost through the real host. See docs/cost.md. */

import fs from 'node:fs'
import path from 'node:path'
import { parseArgs } from 'node:util'
import type { ToolDefinition } from '../__test__/harness/index.ts'
import { withProgress } from '../scripts/lib/progress.ts'
import { type Bill, billFor, type Model, PRICES } from './cost/bill.ts'
import { type Conversation, play } from './cost/conversation.ts'
import { firstRequest, firstRequestReport, keepTools, ptcReport } from './cost/first-request.ts'
import { HOST_NEEDS, MCP_NEEDS, type Need } from './cost/needs.ts'
import { OURS } from '../__test__/harness/calls.ts'
import { table } from './report.ts'

const LOADINGS = ['list', 'proxy', 'auto']
const MODELS = Object.keys(PRICES) as Model[]
const USUAL_LINES = 35

const { data, quick } = parseArgs({ options: { data: { type: 'string' }, quick: { type: 'boolean' } } }).values
if (!data) throw new Error('Give --data <folder>, where <folder>/catalogs/dev-setup.json lists MCP tools.')
const devSetup: ToolDefinition[] = JSON.parse(fs.readFileSync(path.join(data, 'catalogs/dev-setup.json'), 'utf8'))

/** Short and long conversations that need no, few and many tools beyond the core. */
function conversationsOver(catalog: ToolDefinition[], needs: Need[]): Conversation[] {
  const shapes = [
    { steps: 5, count: 0 },
    { steps: 5, count: 1 },
    { steps: 30, count: 0 },
    { steps: 30, count: 3 },
    { steps: 30, count: needs.length },
  ]
  return shapes.map(({ steps, count }) => ({ catalog, steps, needs: needs.slice(0, count), resultLines: USUAL_LINES }))
}

const TYPICAL: Conversation = { catalog: devSetup, steps: 30, needs: MCP_NEEDS.slice(0, 3), resultLines: USUAL_LINES }
const CONVERSATIONS = [
  ...conversationsOver(devSetup, MCP_NEEDS),
  { ...TYPICAL, resultLines: 4 * USUAL_LINES },
  ...conversationsOver([], HOST_NEEDS),
]

async function compare(model: Model, conversation: Conversation) {
  const bodiesWith = async (config: object) => (await play(conversation, { model, config })).map(({ body }) => body)
  const plain = await play(conversation, { model, plugin: false })
  const bodies = plain.map(({ body }) => body)
  const lazy: Bill[] = []
  for (const loading of LOADINGS) lazy.push(await billFor(model, await bodiesWith({ loading })))
  return { toolCount: plain[0]!.tools.length, bodies, none: await billFor(model, bodies), lazy }
}

/** The share of the no-plugin cost that remains, counting only what lies above the same calls with the core alone. */
async function beyondTheCore(model: Model): Promise<string[]> {
  const { bodies, none, lazy } = await compare(model, TYPICAL)
  const bare = await firstRequest(devSetup, { model, config: { hint: 'none' } })
  const isCore = (name: string) => bare.tools.includes(name) && !OURS.includes(name)
  const coreBodies = bodies.map((body) => keepTools({ ...body, system: bare.body.system }, isCore))
  const core = await billFor(model, coreBodies)
  const shares = lazy.map(({ cold }) => ((cold - core.cold) / (none.cold - core.cold)).toFixed(2))
  return [model, `${core.cold.toFixed(2)}¢`, `${(none.cold - core.cold).toFixed(2)}¢`, ...shares]
}

async function costRow(model: Model, conversation: Conversation): Promise<string[]> {
  const { toolCount, none, lazy } = await compare(model, conversation)
  const { steps, needs, resultLines } = conversation
  const change = (bill: Bill, start: keyof Bill) => {
    const percent = Math.round(100 * (bill[start] / none[start] - 1))
    return percent > 0 ? `**+${percent}%**` : `${percent}%`
  }
  return [
    String(toolCount),
    resultLines === USUAL_LINES ? String(steps) : `${steps}, long results`,
    String(needs.length),
    `${none.cold.toFixed(2)}¢ / ${none.warm.toFixed(2)}¢`,
    ...lazy.map((bill) => `${change(bill, 'cold')} / ${change(bill, 'warm')}`),
  ]
}

function printTable(title: string, [header = [], ...rows]: string[][]): void {
  console.log(`\n### ${title}\n\n${table(header, rows)}`)
}

printTable('The first request', await withProgress('First request', () => firstRequestReport(devSetup)))
printTable('The first request in PTC mode', await withProgress('PTC', () => ptcReport(devSetup)))

const loadingHeads = LOADINGS.map((loading) => `\`${loading}\``)
const beyond = [['Model', 'The core alone', 'The rest, no plugin', ...loadingHeads]]
for (const model of MODELS) beyond.push(await withProgress(model, () => beyondTheCore(model)))
printTable('The tools beyond the core: 30 steps, three loads, cold', beyond)

for (const model of quick ? [] : MODELS) {
  const rows = [['Tools', 'Steps', 'Loads', 'No plugin', ...loadingHeads]]
  for (const [at, conversation] of CONVERSATIONS.entries()) {
    rows.push(await withProgress(`${model} ${at + 1}/${CONVERSATIONS.length}`, () => costRow(model, conversation)))
  }
  printTable(`Input cost on ${model}, cold / warm`, rows)
}
