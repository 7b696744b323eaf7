/** A plugin that times the host in which it is loaded, and writes the figures to `TIMES_FILE` when a turn ends. */

import fs from 'node:fs'

export interface Times {
  /** From loading the plugins to logging the first request. */
  firstRequestMs: number
  /** The CPU time of the host's thread in that while, which other processes disturb less. */
  firstRequestCpuMs: number
  /** The most CPU time that the host's thread then spent without a break, while the model was thinking. */
  longestStallMs: number
}

interface Context {
  on(name: 'session/event', listener: (session: unknown, event: { type: string }) => void): void
}

/** The host's own work on the request is over by then. */
const SETTLE_MS = 300

function threadMs(): number {
  const { user, system } = process.threadCpuUsage()
  return (user + system) / 1000
}

export function apply(ctx: Context): void {
  const [loadedAt, cpuAtLoad] = [performance.now(), threadMs()]
  const times: Times = { firstRequestMs: 0, firstRequestCpuMs: 0, longestStallMs: 0 }
  let timer: NodeJS.Timeout | undefined
  function watch(since = threadMs()): void {
    const now = threadMs()
    times.longestStallMs = Math.max(times.longestStallMs, now - since)
    timer = setTimeout(watch, 1, now)
  }
  ctx.on('session/event', (_, { type }) => {
    if (type === 'request/header' && times.firstRequestMs === 0) {
      times.firstRequestMs = performance.now() - loadedAt
      times.firstRequestCpuMs = threadMs() - cpuAtLoad
      timer = setTimeout(watch, SETTLE_MS)
    }
    if (type === 'assistant/chunk' || type === 'assistant/message') clearTimeout(timer)
    if (type === 'turn/end') fs.writeFileSync(process.env.TIMES_FILE!, JSON.stringify(times))
  })
}
