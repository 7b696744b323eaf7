/** `npm run bench -- host --data <folder>`: what the plugin costs the process that it runs in. */

import path from 'node:path'
import { parseArgs } from 'node:util'
import { output } from '../scripts/lib/process.ts'
import type { Figures } from './host/stopwatch.ts'
import { median, table } from './report.ts'

const { values } = parseArgs({
  options: {
    data: { type: 'string' },
    only: { type: 'string' },
    sizes: { type: 'string', default: '25,183,1000,10000,100000' },
  },
})
const { data, only, sizes } = values
if (!data) throw new Error('Give --data <folder>, where <folder>/sets/*/tools.json list tools.')

/** Runs one trial in a process of its own, so that its import and its memory are its own too. */
async function trial(name: string, size: number, hide = 'filter'): Promise<Figures> {
  const script = path.join(import.meta.dirname, 'host/trial.ts')
  const command = [process.execPath, '--expose-gc', '--max-old-space-size=2048', script, name, data!, String(size)]
  return JSON.parse(await output(command, { env: { ...process.env, DSH_LAZY_TOOLS_HIDE: hide } }))
}

function printTable(title: string, columns: [heading: string, figures: Figures][]): void {
  const rounded = (figure = NaN): string =>
    Math.abs(figure) >= 100 ? figure.toFixed(0) : String(Number(figure.toPrecision(2)))
  const rows = Object.keys(columns[0]![1]).map((row) => [row, ...columns.map(([, figures]) => rounded(figures[row]))])
  console.log(table([title, ...columns.map(([heading]) => heading)], rows))
}

const RUNS = 3
const ALL_SIZES = sizes.split(',').map(Number)
const TABLES: [title: string, name: string, sizes: number[], hide?: string][] = [
  ['Tools', 'scale', ALL_SIZES],
  ['Tools, hidden by mask', 'scale', [1000, 10_000], 'mask'],
  ['Registering tools', 'registration', [1000]],
  ['Refusals, with a catalog of', 'refusals', [10_000]],
  ['Soak, with a catalog of', 'soak', [183]],
]

for (const [title, name, counts, hide] of TABLES.filter(([, name]) => !only || name === only)) {
  const columns: [string, Figures][] = []
  for (const count of counts) {
    const runs: Figures[] = []
    while (runs.length < (name === 'soak' ? 1 : RUNS)) runs.push(await trial(name, count, hide))
    const medians = Object.keys(runs[0]!).map((row) => [row, median(runs.map((run) => run[row]!))])
    columns.push([count.toLocaleString('en'), Object.fromEntries(medians)])
  }
  printTable(title, columns)
}
