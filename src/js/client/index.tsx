/** The plugin's views in DSH's web UI. They only show what the addon has decided. */

import type { ComponentType } from 'react'

import { COMMAND_NAME, DEFER_EXECUTE_TOOL_NAME, TOOL_SEARCH_NAME } from '../plugin/names.ts'
import { ApiContext, connect } from './api.ts'
import { Boundary } from './boundary.tsx'
import conversationStyles from './conversation/styles.css'
import { CommandCard } from './conversation/command-card.tsx'
import { Indicator } from './conversation/indicator.tsx'
import { ProxyCard } from './conversation/proxy-card.tsx'
import { SearchCard } from './conversation/search-card.tsx'
import type { Client, Seat } from './host.ts'
import { en } from './locales/en.ts'
import { zh } from './locales/zh.ts'
import { Page } from './page/page.tsx'
import pageStyles from './page/styles.css'
import { TranslateContext } from './translate.ts'

/** The plugin's row in a profile, and its namespace of texts. */
const ID = 'lazy-tools'

export const inject = ['slots', 'locale', 'connection']

export function apply(client: Client): void {
  const api = connect(client.connection)

  /** Puts `View` in a slot, if the host has that slot. A view that throws withdraws, and the host's own comes back. */
  function show<Props>({ slots }: Client, seat: Seat, View: ComponentType<Props>): void {
    slots.inject(seat.name, () => {
      const withdraw = slots.register<Props>({ ...seat, locale: ID }, (props) => (
        <Boundary onError={() => withdraw()}>
          <TranslateContext.Provider value={props.t}>
            <ApiContext.Provider value={api}>
              <View {...props} />
            </ApiContext.Provider>
          </TranslateContext.Provider>
        </Boundary>
      ))
      return withdraw
    })
  }

  client.effect(() => client.locale.register(ID, { en, zh }))
  client.effect(() => addStyles(conversationStyles + pageStyles))
  for (const key of [TOOL_SEARCH_NAME, 'find_tools']) show(client, { name: 'tool.call.toolview', key }, SearchCard)
  show(client, { name: 'tool.call.toolview', key: DEFER_EXECUTE_TOOL_NAME }, ProxyCard)
  show(client, { name: 'conversation.chat.commandview', key: COMMAND_NAME }, CommandCard)
  show(client, { name: 'conversation.input.right', id: ID }, Indicator)
  client.inject(['configForms'], (owner) => {
    const form = owner.configForms.get(ID)
    show(owner, { name: 'plugins.bundle.config', key: PACKAGE_NAME }, () => <Page form={form} />)
  })
}

function addStyles(css: string): () => void {
  const style = document.head.appendChild(document.createElement('style'))
  style.textContent = css
  return () => style.remove()
}
