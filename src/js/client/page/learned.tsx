import { Button, Tag } from '@deepseek-ai/dsh-client-ui-primitives'
import type { ReactNode } from 'react'
import type { Overview } from '../../plugin/web/protocol.ts'
import { useTranslate } from '../translate.ts'
import { Section } from './parts.tsx'

interface LearnedProps {
  learned: Overview['learned']
  onForget(workspace: string): void
}

/** The tools that `autoTune` adds in each workspace. */
export function Learned({ learned, onForget }: LearnedProps): ReactNode {
  const t = useTranslate()
  const hint = t(!learned ? 'learned.off' : learned.length === 0 ? 'learned.none' : 'learned.hint')
  return (
    <Section title={t('learned.title')} hint={hint}>
      {learned?.map(({ workspace, conversations, tools }) => (
        <div key={workspace} className="lt-workspace">
          <div>
            <strong title={workspace}>{workspace.split(/[/\\]/).findLast(Boolean)}</strong>
            <span className="lt-hint">{t('learned.conversations', { count: conversations })}</span>
            <p className="lt-hint">
              {tools.length === 0 && t('learned.noTools')}
              {tools.map(({ name, calls }) => (
                <Tag key={name} tone="neutral">
                  {t('learned.tool', { name, count: calls })}
                </Tag>
              ))}
            </p>
          </div>
          <Button variant="outline" size="sm" onClick={() => onForget(workspace)}>
            {t('learned.forget')}
          </Button>
        </div>
      ))}
    </Section>
  )
}
