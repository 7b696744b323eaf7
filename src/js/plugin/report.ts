/** The most messages kept. A fault that hits every agent in its own words must not fill the terminal or the heap. */
const MAX_MESSAGES = 50

const IGNORING = 'ignoring a setting: '

/** Tells the user, once each, what went wrong. `ctx.logger` prints nothing in the headless profile, so it uses stderr. */
export class Reporter {
  /** Why the plugin turned itself off, if it did. */
  fault: string | undefined
  /** All that was said, for the places where stderr is not seen. */
  readonly messages = new Set<string>()

  readonly warn = (message: string): void => {
    const line = message.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim()
    if (this.messages.has(line) || this.messages.size === MAX_MESSAGES) return
    this.messages.add(line)
    console.error(`lazy-tools: ${line}`)
  }

  ignoredSetting(problem: string): void {
    this.warn(`${IGNORING}${problem}`)
  }

  /** The messages that are not about a setting, which a status has by itself. */
  get warnings(): string[] {
    return [...this.messages].filter((message) => !message.startsWith(IGNORING))
  }

  turnedOff(fault: unknown): void {
    this.fault = reasonOf(fault)
    this.warn(`off, so every tool stays visible: ${this.fault}.`)
  }

  lostWebUi(fault: unknown): void {
    this.warn(`its page in the web UI is not available: ${reasonOf(fault)}.`)
  }

  /** Returns the same news for that conversation's own readers. */
  leftAlone(fault: unknown): string {
    this.warn(`off for one conversation, where every tool stays visible: ${reasonOf(fault)}.`)
    return `lazy-tools is off for this conversation, and no tool is hidden: ${reasonOf(fault)}.`
  }
}

function reasonOf(fault: unknown): string {
  return (fault instanceof Error ? fault.message : String(fault)).slice(0, 600).replace(/\.$/, '')
}
