/** Runs one trial of the host benchmark, and prints its figures as JSON. */

import { readCatalog } from './catalog.ts'
import { refusals } from './refusals.ts'
import { soak } from './soak.ts'
import { registration, scale } from './time.ts'

const TRIALS = { scale, registration, soak, refusals }

const [name, data, size] = process.argv.slice(2) as [keyof typeof TRIALS, string, string]
console.log(JSON.stringify(await TRIALS[name](readCatalog(data, Number(size)))))
