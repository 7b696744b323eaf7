/** The cordis plugin for DeepSeek Harness. It translates between the host and the addon, which makes every decision. */

import type { Context } from '@deepseek-ai/cordis'
import { Engine } from '../core/index.ts'
import { createCommand } from './command.ts'
import type { Config } from './config.ts'
import { listen } from './hooks.ts'
import type { Host } from './host/types.ts'
import { report, reportFailure } from './report.ts'
import { Runtime } from './runtime.ts'
import { createService, type LazyTools } from './service.ts'

export type { Match, Savings, Status, ToolStatus } from '../core/index.ts'
export { Config } from './config.ts'
export { DEFER_EXECUTE_TOOL_NAME, TOOL_SEARCH_NAME } from './names.ts'
export type { AgentRef, LazyTools } from './service.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    lazyTools: LazyTools
  }
}

export const name = 'lazy-tools'

export const inject = ['tools', 'systemPrompt', 'agents']

/**
 * Starts deferring for every agent, present and future, until `ctx` is disposed. It never throws: a bad setting takes
 * its default, and after any other fault the host goes on with every tool visible.
 */
export function apply(ctx: Context, config?: Config): void {
  try {
    const engine = new Engine(config, {
      onWarning: report,
      onProblem: (problem) => report(`ignoring a setting: ${problem}`),
    })
    if (engine.native.enabled) start(ctx as unknown as Host, engine)
  } catch (error) {
    reportFailure(error)
  }
}

function start(host: Host, engine: Engine): void {
  const runtime = new Runtime(host, engine)
  host.effect(() => () => runtime.stop())
  listen(runtime)
  host.provide('lazyTools', createService(runtime))
  host.inject(['commands'], ({ commands }) => void commands.register(createCommand(runtime)))
  runtime.assemblies.detect()
  for (const agent of host.agents.list()) runtime.attach(agent)
}
