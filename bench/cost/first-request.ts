import { type ModelRequest, requestSize, type RunOptions, type ToolDefinition } from '../../__test__/harness/index.ts'
import { renderPrompts } from '../../__test__/harness/prompts.ts'
import type { WireBody } from '../../__test__/harness/request.ts'
import { countTokens } from './bill.ts'
import { play } from './conversation.ts'
import { OURS } from '../../__test__/harness/calls.ts'

export async function firstRequest(catalog: ToolDefinition[], options: RunOptions): Promise<ModelRequest> {
  const [request] = await play({ catalog, steps: 0, needs: [], resultLines: 0 }, options)
  return request!
}

export function keepTools(body: WireBody, keep: (name: string) => boolean): WireBody {
  return { ...body, tools: body.tools?.filter((tool) => keep(tool.name)) }
}

/** A table of the first request's size, what it gives away, and the tokens that the plugin itself adds. */
export async function firstRequestReport(catalog: ToolDefinition[]): Promise<string[][]> {
  const plain = await firstRequest(catalog, { plugin: false })
  const lazy = await firstRequest(catalog, {})
  const unhinted = await firstRequest(catalog, { config: { hint: 'none' } })
  const proxied = await firstRequest(catalog, { config: { loading: 'proxy' } })
  const withoutOwn = ({ body }: ModelRequest) => keepTools(body, (name) => !OURS.includes(name))
  const bodies = [plain.body, lazy.body, unhinted.body, withoutOwn(lazy), proxied.body, withoutOwn(proxied)]
  const prompts = await renderPrompts(bodies)
  const [all = 0, deferred = 0, noHint = 0, noOwn = 0, proxy = 0, proxyNoOwn = 0] = await countTokens(prompts)

  const [, prompt = ''] = prompts
  const servers = [...new Set(catalog.map((tool) => tool.name.split('__')[1]!))]
  const hostText = JSON.stringify(lazy.definitions.filter((tool) => !OURS.includes(tool.name)))
  const says = (text: string, name: string) => new RegExp(`\\b${name}\\b`).test(text)
  const leaked = plain.tools.filter((name) => !lazy.tools.includes(name) && says(prompt, name) && !says(hostText, name))
  const shrinks = (from: number, to: number) =>
    `${from.toLocaleString('en')} → ${to.toLocaleString('en')} (${(100 * (1 - to / from)).toFixed(1)}% fewer)`
  return [
    ['First request', 'No plugin → default settings'],
    ['Tools', shrinks(plain.tools.length, lazy.tools.length)],
    ['Characters', shrinks(requestSize(plain), requestSize(lazy))],
    ['Tokens', shrinks(all, deferred)],
    ['MCP servers named', `${servers.filter((server) => says(prompt, server)).length} of ${servers.length}`],
    ["Hidden tools' names that appear, beyond those in the host's visible tools", leaked.join(', ') || 'none'],
    ['Tokens in our two tool definitions', `${deferred - noOwn} (${proxy - proxyNoOwn} with \`proxy\`)`],
    ['Tokens in the hint', String(deferred - noHint)],
  ]
}

/** A table of the first request's size for an agent in PTC mode, whose tools are an SDK in the prompt. */
export async function ptcReport(catalog: ToolDefinition[]): Promise<string[][]> {
  const setups: [string, RunOptions][] = [
    ['No plugin', { plugin: false }],
    ['Default settings', {}],
    ['`deferInPtc: true`', { config: { deferInPtc: true } }],
  ]
  const rows = [['Setup', 'Characters']]
  for (const [name, options] of setups) {
    rows.push([name, requestSize(await firstRequest(catalog, { ...options, ptc: true })).toLocaleString('en')])
  }
  return rows
}
