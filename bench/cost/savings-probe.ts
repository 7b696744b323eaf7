/** A DSH plugin that writes what `/lazy-tools` would report, at the end of each turn, to the file `$SAVINGS_FILE`. */

import fs from 'node:fs'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '../../src/js/plugin/index.ts'

export const inject = ['lazyTools']

export function apply(ctx: Context): void {
  ctx.on('agent/turn-stopping', async ({ agent }) => {
    const { savings } = await ctx.lazyTools.status(agent)
    fs.writeFileSync(process.env.SAVINGS_FILE!, JSON.stringify(savings))
  })
}
