import { createContext, useContext } from 'react'
import type { HostTranslate } from './host.ts'
import { en, type TextKey } from './locales/en.ts'

export type Translate = (key: TextKey, values?: Record<string, string | number>) => string

export const TranslateContext = createContext<HostTranslate>((key) => key)

/** Reads our texts in the host's language. With a `count` of one, a key's `.one` form is used if it has one. */
export function useTranslate(): Translate {
  const translate = useContext(TranslateContext)
  return (key, values = {}) => {
    const written = Object.entries(values).map(([name, value]) => [name, value.toLocaleString('en')])
    const isSingular = values.count === 1 && `${key}.one` in en
    return translate(isSingular ? `${key}.one` : key, Object.fromEntries(written))
  }
}

/** A share from 0 to 1, without its sign. It is rounded down, so that 100% means all. */
export function percent(share: number): string {
  return `${Math.floor(Math.abs(share) * 100)}%`
}
