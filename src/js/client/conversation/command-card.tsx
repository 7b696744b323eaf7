import type { ReactNode } from 'react'
import type { CommandNode } from '../host.ts'
import { useTranslate } from '../translate.ts'
import { Card } from './card.tsx'

/** The answer to `/lazy-tools`, whole and open. The host's own card shows only its first line. */
export function CommandCard({ node: { args, outcome } }: { node: CommandNode }): ReactNode {
  const t = useTranslate()
  const lines = outcome?.text?.split('\n')
  return (
    <Card
      title={t('command.title')}
      summary={args?.trim() || t('command.status')}
      isError={outcome?.kind === 'error'}
      startsOpen
    >
      {lines && (
        <section className="lt-lines">
          {lines.map((line, at) => (
            <div key={at}>{line}</div>
          ))}
        </section>
      )}
    </Card>
  )
}
