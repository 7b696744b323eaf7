/** The cordis plugin for DeepSeek Harness. It translates between the host and the addon, which makes every decision. */

import type { Context } from '@deepseek-ai/cordis'
import { EngineHandle } from '../core/internal/engine-handle.ts'
import { createCommand } from './command.ts'
import { type Config, readSettings } from './config.ts'
import { Habits } from './habits/index.ts'
import { listen } from './hooks.ts'
import type { Host } from './host/types.ts'
import { Reporter } from './report.ts'
import { Runtime } from './runtime.ts'
import { createService, type LazyTools } from './service.ts'
import { type Configured, serveWebUi } from './web/index.ts'

export type { Match, Savings, ServerStatus, Status, ToolStatus } from '../core/index.ts'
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
  const host = ctx as unknown as Host
  const configure = (): Configured => {
    const [settings, reporter] = [readSettings(config), new Reporter()]
    return { settings, reporter, runtime: start(host, settings, reporter) }
  }
  let configured = configure()
  try {
    // Each conversation replays its log under the new settings, so it keeps what it has loaded.
    host.on('loader/volatile-update', () => {
      configured.runtime?.stop()
      configured = configure()
    })
    serveWebUi(host, () => configured)
  } catch (fault) {
    configured.reporter.lostWebUi(fault)
  }
}

/** The plugin under one configuration, if that turns it on and it could start. */
function start(host: Host, config: unknown, reporter: Reporter): Runtime | undefined {
  let engine: EngineHandle
  try {
    engine = new EngineHandle(config, 'dsh', reporter.warn)
    for (const problem of engine.native.problems) reporter.ignoredSetting(problem)
    if (!engine.native.enabled) return undefined
  } catch (fault) {
    return void reporter.turnedOff(fault)
  }

  const runtime = new Runtime(host, engine, reporter)
  runtime.guard(() => {
    const { effects } = runtime
    effects.add(host.effect(() => () => runtime.stop()))
    runtime.habits = Habits.start(host, engine.native, effects, reporter.warn)
    listen(runtime)
    effects.add(host.provide('lazyTools', createService(runtime)))
    const commands = host.inject(['commands'], (own) => void own.commands.register(createCommand(runtime)))
    effects.add(() => void commands.dispose())
    for (const agent of host.agents.list()) runtime.attach(agent)
  })
  return runtime
}
