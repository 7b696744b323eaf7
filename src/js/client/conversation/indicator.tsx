import { Tooltip } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { useQuery } from '../api.ts'
import { Icon } from '../icon.tsx'
import { useTranslate } from '../translate.ts'

interface IndicatorProps {
  sessionId: string
  useSession<Selected>(select: (session: { running: boolean }) => Selected): Selected
}

/** Beside the composer: how many tools this conversation hides, or that the plugin has turned itself off. */
export function Indicator({ sessionId, useSession }: IndicatorProps): ReactNode {
  const t = useTranslate()
  const isRunning = useSession((session) => session.running)
  const [looks, setLooks] = useState(0)
  const { value } = useQuery('conversation', { sessionId }, `${isRunning} ${looks}`)
  if (!value) return null

  const [text, details] =
    'fault' in value
      ? [t('indicator.off'), t('notice.fault', { fault: value.fault })]
      : [
          t('indicator.hidden', { count: value.hidden }),
          t(value.tokensPerRequest > 0 ? 'indicator.saving' : 'indicator.counts', { ...value }),
        ]
  return (
    <Tooltip label={details} side="top" maxWidth={300}>
      <span
        className="lt-indicator"
        data-off={'fault' in value || undefined}
        tabIndex={0}
        onMouseEnter={() => setLooks(looks + 1)}
      >
        <Icon />
        {text}
      </span>
    </Tooltip>
  )
}
