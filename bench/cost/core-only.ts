/** A DSH plugin that leaves only the core tools and their guidance in each request: the least that any method could send. */

import type { Context } from '@deepseek-ai/cordis'

const CORE = 'read write edit bash glob grep web_search web_fetch ask_user_question skill'.split(' ')

const isAboutOtherTools = (section: string): boolean =>
  section.startsWith('mcp') || (section.startsWith('tool:') && !CORE.includes(section.slice('tool:'.length)))

export function apply(ctx: Context): void {
  ctx.on(
    'system-prompt/assemble',
    async (_assembly, _context, next) => {
      const assembly = await next()
      return {
        ...assembly,
        tools: assembly.tools.filter(({ name }) => CORE.includes(name)),
        sections: assembly.sections.filter(({ name }) => !isAboutOtherTools(name)),
      }
    },
    { prepend: true },
  )
}
