import { DisclosureRow } from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { Icon } from '../icon.tsx'

interface CardProps {
  title: string
  summary: string
  isError?: boolean
  /** Whether the body shows until the user says otherwise. */
  startsOpen?: boolean
  children?: ReactNode
}

/** One row in the conversation, like the host's own, that opens onto `children`. */
export function Card({ title, summary, isError, startsOpen = false, children }: CardProps): ReactNode {
  const [choice, setChoice] = useState<boolean>()
  const isOpen = Boolean(children) && (choice ?? startsOpen)
  return (
    <div className="lt-card">
      <DisclosureRow
        icon={<Icon />}
        title={title}
        titleClassName="lt-card-title"
        open={isOpen}
        expandable={Boolean(children)}
        expandOnRowClick
        keepContentWhenOpen
        onToggle={() => setChoice(!isOpen)}
        collapsedContent={
          summary && (
            <span className="lt-card-summary" data-error={isError || undefined}>
              {summary}
            </span>
          )
        }
      >
        <div className="lt-card-body">{children}</div>
      </DisclosureRow>
    </div>
  )
}
