import type { Command } from './host/types.ts'
import { COMMAND_NAME } from './names.ts'
import type { Runtime } from './runtime.ts'

export function createCommand(runtime: Runtime): Command {
  return {
    name: COMMAND_NAME,
    description: 'Show which tools are visible, deferred and loaded, or search and load them',
    input: { hint: '[search <words> | load <name>]' },
    handler: ({ agent, rawInput }) =>
      runtime
        .ask(runtime.find(agent.session), (tools) => tools.command(rawInput))
        .then(
          (text) => ({ kind: 'success', text }),
          (error: Error) => ({ kind: 'error', text: error.message }),
        ),
  }
}
