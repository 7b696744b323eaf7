/** The host's side of the web UI. It outlives each configuration, so the page works while the plugin is off. */

import type { Savings } from '../../core/index.ts'
import type { Host, Session } from '../host/types.ts'
import type { WebHost } from './host.ts'
import { createMethods } from './methods.ts'
import { serve } from './routes.ts'
import type { Configured } from './snapshot.ts'
import { Totals } from './totals.ts'

export type { Configured }

/** Serves the browser for as long as the profile has one. */
export function serveWebUi(plugin: Host, current: () => Configured): void {
  const profile = plugin as Host & WebHost
  profile.inject(['connection'], (host: Host & WebHost) => {
    const totals = new Totals(host, (message) => current().reporter.warn(message))
    serve(host.connection, createMethods(host, current, totals))
    if (host.connection.fetch) countSavings(host, current, totals)
  })
}

/** Adds each turn's saving to `totals`. A resumed or forked conversation's past is then never counted twice. */
function countSavings(host: Host, current: () => Configured, totals: Totals): void {
  const atStart = new WeakMap<Session, Savings | undefined>()

  function savingsOf(session: Session): Savings | undefined {
    const conversation = current().runtime?.find(session)
    return conversation?.guard(() => conversation.tools.native.savings(conversation.tools.define))
  }

  host.on('session/event', (session, { type }) => {
    // By its first step, a turn has the catalog that its figures depend on.
    if (type === 'step/start' && !atStart.has(session)) atStart.set(session, savingsOf(session))
    if (type !== 'turn/end') return
    const [before, after] = [atStart.get(session), savingsOf(session)]
    atStart.delete(session)
    if (before && after && after.requests > before.requests) void totals.add(before, after)
  })
}
