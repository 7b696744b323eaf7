/** What the three benchmarks share in reporting their figures. */

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!
}

/** A Markdown table, with every column but the first aligned right. */
export function table(header: string[], rows: string[][]): string {
  const rule = header.map((_, at) => (at === 0 ? '---' : '--:'))
  return `${[header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`
}
