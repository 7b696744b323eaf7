import type { Conversation } from './conversation.ts'
import { startSeries } from './host/log.ts'
import type { Assembly, Session } from './host/types.ts'
import type { Runtime } from './runtime.ts'

const FIRST = { prepend: true }

/** Forwards the host's events. Each listener is an effect of the plugin's context, and goes when that does. */
export function listen(runtime: Runtime): void {
  const { host, registry, assemblies } = runtime

  function forward<Result>(session: Session | undefined, work: (to: Conversation) => Result): Result | undefined {
    const conversation = runtime.find(session)
    return conversation && runtime.guard(() => work(conversation))
  }

  /** An assembly that was begun before a fault still lists our tools, which are gone. */
  function withoutOurs(assembly: Assembly): Assembly {
    const tools = assembly.tools?.filter(({ name }) => !runtime.engine.owns(name))
    return tools ? { ...assembly, tools } : assembly
  }

  host.on('agent/created', ({ agent }) => runtime.attach(agent))
  host.on('agent/disposed', ({ agent }) => runtime.detach(agent.session))
  host.on('session/event', (session, event) => forward(session, (to) => to.onEvent(event)))
  host.on('agent/inbox/claimed', ({ agent, message }) => forward(agent.session, (to) => to.onClaimed(message)))
  host.on('tools/result', (call, result) => forward(call.agent?.session, (to) => to.onResult(call, result)))

  assemblies.listen(async (_unfinished, context, next) => {
    const { version } = registry
    const conversation = runtime.find(context.agent?.session)
    const assembly = await next()
    if (!conversation) return assembly
    try {
      await conversation.observe(assembly, context, version)
      return assemblies.isInspection(context) ? assembly : conversation.present(assembly)
    } catch (fault) {
      runtime.fail(fault)
      return withoutOurs(assembly)
    }
  })

  host.on(
    'agent/pre-step',
    async ({ agent, messages }, next) => {
      const decision = await next()
      if (decision.kind !== 'enter') return decision
      const startsSeries = forward(agent.session, (to) => {
        to.onStep(decision.messages.filter((message) => !messages.includes(message)))
        return to.tools.native.startsSeries
      })
      return startsSeries ? { ...decision, startsRequestSeries: true } : decision
    },
    FIRST,
  )

  // First, so that no one is asked to approve a call that will be denied.
  host.on(
    'tools/pre-execute',
    async (call, next) => {
      const reason = await runtime.find(call.agent?.session)?.gate(call).catch(runtime.fail)
      return reason ? { kind: 'deny', reason } : next()
    },
    FIRST,
  )

  host.on('agent/request-error', async ({ agent, failure }, next) => {
    const action = await next()
    return (
      action ??
      forward(agent.session, (to) => {
        if (!to.tools.native.shouldRetryInNewSeries(failure.code)) return undefined
        startSeries(agent.session)
        return { kind: 'retry' }
      })
    )
  })
}
