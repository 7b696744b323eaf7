import type { ReactNode } from 'react'
import type { ToolBlock } from '../host.ts'
import { type Translate, useTranslate } from '../translate.ts'
import { firstLine, type Found, isRunning, outputOf, type Receipt, receiptOf } from './block.ts'
import { Card } from './card.tsx'

/** A call of `tool_search`: what it loaded, and on opening, all that each query found. */
export function SearchCard({ block }: { block: ToolBlock }): ReactNode {
  const t = useTranslate()
  const title = t('search.title')
  if (isRunning(block)) return <Card title={title} summary={t('search.running')} />
  const output = outputOf(block)
  const receipt = receiptOf(block)
  const summary = block.isError || !receipt ? firstLine(output) : summarize(receipt, t)
  return (
    <Card title={title} summary={summary} isError={block.isError}>
      {receipt?.groups?.length ? receipt.groups.map((group, at) => <Group key={at} {...group} />) : <pre>{output}</pre>}
    </Card>
  )
}

function summarize({ listed = [], proxied = [], groups = [] }: Receipt, t: Translate): string {
  const loaded = [...listed, ...proxied]
  if (loaded.length > 0) return t('search.loaded', { count: loaded.length, names: loaded.join(', ') })
  const isAtHand = groups.some(({ tools }) => tools.some(({ status }) => status === 'already_loaded'))
  return t(isAtHand ? 'search.nothingNew' : 'search.nothing')
}

function Group({ query, tools }: { query?: string; tools: Found[] }): ReactNode {
  const t = useTranslate()
  const named = tools.filter(({ status }) => status === 'deferred').map(({ name }) => name)
  return (
    <section>
      <h4>{query === undefined ? t('search.byName') : t('search.query', { query })}</h4>
      {tools.length === 0 && <p>{t('search.noMatch')}</p>}
      {tools.map(
        ({ name, description, status }) =>
          status !== 'deferred' && (
            <div key={name} className="lt-found">
              <code>{name}</code>
              <span data-status={status}>{t(`status.${status}`)}</span>
              <p>{description}</p>
            </div>
          ),
      )}
      {named.length > 0 && <p>{t('search.alsoNamed', { names: named.join(', ') })}</p>}
    </section>
  )
}
