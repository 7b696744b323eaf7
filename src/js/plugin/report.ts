/** Writes one line for the user. `ctx.logger` prints nothing in the headless profile, so it goes to stderr. */
export function report(message: string): void {
  console.error(`lazy-tools: ${message.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim()}`)
}

/** Says that the plugin is off, why, and what to do if the fault does not say so itself. */
export function reportFailure(fault: unknown, advice = ''): void {
  const reason = (fault instanceof Error ? fault.message : String(fault)).slice(0, 600).replace(/\.$/, '')
  report(`off, so every tool stays visible: ${reason}. ${advice}`)
}
