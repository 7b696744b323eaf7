/** Memory, native memory included. */

import { setTimeout as sleep } from 'node:timers/promises'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { byQuery } from '../../__test__/harness/calls.ts'
import { fixtureTool, Loop } from '../../__test__/harness/loop.ts'
import type * as Core from '../../src/core/index.ts'
import type { Figures } from './stopwatch.ts'

export const core = (): Promise<typeof Core> => import(new URL('../../lib/core/index.js', import.meta.url).href)

/** Megabytes in use after a collection: on the JavaScript heap, and resident outside it. */
async function inUse(): Promise<{ heap: number; native: number }> {
  for (let round = 0; round < 3; round++) {
    gc!()
    // Finalizers of native objects run on a later turn.
    await sleep(30)
  }
  const { rss, heapUsed } = process.memoryUsage()
  const { total_physical_size: heapResident } = process.getBuiltinModule('node:v8').getHeapStatistics()
  return { heap: heapUsed / 2 ** 20, native: (rss - heapResident) / 2 ** 20 }
}

export async function sharing(tools: ToolDefinition[]): Promise<Figures> {
  const { AgentTools, Engine } = await core()
  const engine = new Engine()
  const agents: Core.AgentTools[] = []
  const grow = async (count: number): Promise<number> => {
    while (agents.length < count) {
      const agent = new AgentTools(engine)
      agent.setTools(tools)
      await agent.search({ queries: ['send an email'] })
      agents.push(agent)
    }
    return (await inUse()).native
  }
  const none = await grow(0)
  const [one, hundred] = [(await grow(1)) - none, (await grow(100)) - none]
  return {
    'Native memory of one agent that has searched, MB': one,
    'Of 100, MB': hundred,
    'Of 100, as a percentage': (100 * hundred) / one,
  }
}

export async function soak(tools: ToolDefinition[]): Promise<Figures> {
  const loop = await Loop.start(tools.slice(25))
  await loop.load()
  let server: (() => void)[] = []
  const live = async (): Promise<void> => {
    const { agent, dispose } = await loop.createAgent()
    await loop.turn(agent, [[byQuery('send an email')]])
    await dispose()
  }
  // One agent stays throughout, as a user's would, and its log does not grow.
  const { agent: resident } = await loop.createAgent()
  const reconnect = async (round: number): Promise<void> => {
    for (const unregister of server) unregister()
    const renewed = tools.slice(0, 25).map((tool) => fixtureTool(tool.name, `${tool.description} ${round}`))
    server = renewed.map((tool) => loop.ctx.tools.register(tool))
    await loop.ctx.lazyTools.search(resident, 'send an email')
  }

  const figures: Figures = {}
  for (const [what, count, act] of [
    ['reconnects', 1000, reconnect],
    ['agents', 10_000, live],
  ] as const) {
    for (let round = 1; round <= count; round++) {
      await act(round)
      if (round !== count / 5 && round !== count) continue
      const { heap, native } = await inUse()
      figures[`Heap after ${round.toLocaleString('en')} ${what}, MB`] = heap
      figures[`Native after ${round.toLocaleString('en')} ${what}, MB`] = native
    }
  }
  return figures
}
