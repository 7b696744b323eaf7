/** A synthetic user, whose use of tools is skewed and drifts. */

import { hash } from 'node:crypto'

export const CONVERSATIONS = 60
const MAX_CALLS = 7
/** This often, one of the favourites changes places with a tool drawn at random. */
const DRIFT_EVERY = 10
const FAVOURITES = 6

export interface Planned {
  /** The hidden tools that the conversation calls, in order. */
  calls: string[]
  /** Every tool, from the likeliest down, as they stood when the calls were drawn. */
  ranking: string[]
}

/** The conversations of one workspace. The tool of rank `r` is drawn in proportion to `r ** -skew` (Zipf's law). */
export function plan(tools: readonly string[], skew: number, seed: string): Planned[] {
  let draws = 0
  const random = (): number => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() / 2 ** 32
  const below = (limit: number): number => Math.floor(random() * limit)
  const ranking = tools
    .map((name) => ({ name, place: random() }))
    .toSorted((a, b) => a.place - b.place)
    .map(({ name }) => name)
  let total = 0
  const cumulative = ranking.map((_, rank) => (total += (rank + 1) ** -skew))
  const draw = (): string => {
    const point = random() * total
    return ranking[cumulative.findIndex((sum) => sum > point)]!
  }
  return Array.from({ length: CONVERSATIONS }, (_, at) => {
    if (at > 0 && at % DRIFT_EVERY === 0) {
      const [leaving, coming] = [below(FAVOURITES), below(ranking.length)]
      ;[ranking[leaving], ranking[coming]] = [ranking[coming]!, ranking[leaving]!]
    }
    return { calls: Array.from({ length: 1 + below(MAX_CALLS) }, draw), ranking: [...ranking] }
  })
}
