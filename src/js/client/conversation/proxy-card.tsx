import type { ReactNode } from 'react'
import type { ToolBlock } from '../host.ts'
import { useTranslate } from '../translate.ts'
import { argumentsOf, firstLine, isRunning, outputOf, receiptOf } from './block.ts'
import { Card } from './card.tsx'
import { SearchCard } from './search-card.tsx'

/**
 * A call of `defer_execute_tool`. The host shows the real tool's card below it. The arguments lie open for as long as
 * the call runs, so that whoever is asked to approve it can read them.
 */
export function ProxyCard({ block }: { block: ToolBlock }): ReactNode {
  const t = useTranslate()
  const receipt = receiptOf(block)
  // It ran nothing, and only loaded the tool.
  if (receipt?.groups && !receipt.ran) return <SearchCard block={block} />
  const { toolName, params } = readCall(argumentsOf(block))
  const output = outputOf(block)
  const hasRealCard = Boolean(block.subCalls?.length)
  const summary = block.isError && !hasRealCard ? `${toolName} · ${firstLine(output)}` : toolName
  return (
    <Card title={t('proxy.title')} summary={summary} isError={block.isError} startsOpen={isRunning(block)}>
      {params && (
        <>
          <section>
            <h4>{t('proxy.input')}</h4>
            <pre>{params}</pre>
          </section>
          {output && (
            <section>
              <h4>{t('proxy.output')}</h4>
              <pre>{output}</pre>
            </section>
          )}
        </>
      )}
    </Card>
  )
}

/** Everything but the tool's name is shown, since a model may put the arguments in a place of its own. */
function readCall(text: string): { toolName: string; params: string } {
  try {
    const { toolName = '', ...rest } = JSON.parse(text)
    const params = Object.keys(rest).join() === 'params' ? rest.params : rest
    return { toolName: String(toolName), params: JSON.stringify(params, null, 2) }
  } catch {
    return { toolName: '', params: text }
  }
}
