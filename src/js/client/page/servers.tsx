import type { KeepSwitch, Row, ServerRow } from '#addon'
import {
  Button,
  IconChevronRightOutlineRegular,
  IconSearchOutlineRegular,
  Input,
  Switch,
  Tag,
} from '@deepseek-ai/dsh-client-ui-primitives'
import { type ReactNode, useState } from 'react'
import { useQuery } from '../api.ts'
import { useTranslate } from '../translate.ts'
import { Notice, Section } from './parts.tsx'

/** How many rows are drawn at first, and added by each "Show more". */
const PAGE = 30

interface Controls {
  countsCalls: boolean
  /** Absent when the settings cannot be written. */
  onSwitch?(target: KeepSwitch): Promise<unknown>
}

/** A row for DSH's own tools and for each MCP server, which opens onto its tools. */
export function Servers({ servers, countsCalls, onSwitch }: Controls & { servers: ServerRow[] }): ReactNode {
  const t = useTranslate()
  const [limit, setLimit] = useState(PAGE)
  // Each switch's new list is made from the one saved before it, so quick clicks wait their turn.
  const [queue] = useState({ last: Promise.resolve<unknown>(undefined) })
  const inTurn = onSwitch && ((target: KeepSwitch) => (queue.last = queue.last.then(() => onSwitch(target))))
  return (
    <Section title={t('servers.title')} hint={t('servers.hint')}>
      <div className="lt-table" data-calls={countsCalls || undefined}>
        <div className="lt-row lt-head" aria-hidden>
          <span />
          <span>{t('servers.tokens')}</span>
          {countsCalls && <span>{t('servers.calls')}</span>}
          <span>{t('servers.keep')}</span>
        </div>
        {servers.slice(0, limit).map((server) => (
          <Server key={`/${server.name}`} server={server} countsCalls={countsCalls} onSwitch={inTurn} />
        ))}
      </div>
      <More remaining={servers.length - limit} onClick={() => setLimit(limit + PAGE)} />
    </Section>
  )
}

function Server({ server, ...controls }: Controls & { server: ServerRow }): ReactNode {
  const t = useTranslate()
  const [isOpen, setOpen] = useState(false)
  const name = server.name ?? t('servers.own')
  return (
    <div className="lt-server" role="group" aria-label={name}>
      <div className="lt-row">
        <button type="button" className="lt-opener" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <IconChevronRightOutlineRegular size={12} />
          <strong>{name}</strong>
          <span className="lt-hint">{t('servers.counts', { count: server.tools, hidden: server.hidden })}</span>
        </button>
        <Cells name={name} row={server.row} target={{ server: server.name }} {...controls} />
      </div>
      {isOpen && <Tools server={server} {...controls} />}
    </div>
  )
}

function Tools({ server, ...controls }: Controls & { server: ServerRow }): ReactNode {
  const t = useTranslate()
  const [filter, setFilter] = useState('')
  const [limit, setLimit] = useState(PAGE)
  const { value, error } = useQuery('tools', { server: server.name, filter, limit }, server)
  return (
    <div className="lt-tools">
      {server.tools > PAGE && (
        <Input
          icon={<IconSearchOutlineRegular size={14} />}
          aria-label={t('servers.filter')}
          placeholder={t('servers.filter')}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      {error && <Notice tone="error" text={error} />}
      {value?.total === 0 && <p className="lt-hint">{t('servers.noMatch')}</p>}
      {value?.tools.map(({ name, shortName, description, reason, row }) => (
        <div key={name} className="lt-row">
          <div className="lt-named">
            <code title={name}>{shortName}</code>
            {reason && <Tag>{t(`reason.${reason}`)}</Tag>}
            <p className="lt-hint" title={description}>
              {description}
            </p>
          </div>
          <Cells name={name} row={row} target={{ tool: name }} {...controls} />
        </div>
      ))}
      {value && <More remaining={value.total - value.tools.length} onClick={() => setLimit(limit + PAGE)} />}
    </div>
  )
}

type CellsProps = Controls & { name: string; row: Row; target: Omit<KeepSwitch, 'isOn'> }

function Cells({ name, row, target, countsCalls, onSwitch }: CellsProps): ReactNode {
  const t = useTranslate()
  return (
    <>
      <span>{row.tokens.toLocaleString('en')}</span>
      {countsCalls && <span>{row.calls.toLocaleString('en')}</span>}
      <Switch
        label={t('servers.keepLabel', { name })}
        checked={row.isVisible}
        disabled={!onSwitch || !row.canSwitch}
        onChange={(isOn) => onSwitch?.({ ...target, isOn })}
      />
    </>
  )
}

function More({ remaining, onClick }: { remaining: number; onClick(): void }): ReactNode {
  const t = useTranslate()
  return (
    remaining > 0 && (
      <Button size="sm" className="lt-more" onClick={onClick}>
        {t('servers.more', { remaining })}
      </Button>
    )
  )
}
