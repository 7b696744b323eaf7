/** Gives a home a past, by copying the log of a conversation that the real host held in it. */

import { randomUUID } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import zlib from 'node:zlib'

export interface Copy {
  /** How long before the original it began. */
  ageMs: number
  /** Changes the text of the events. */
  edit?: (line: string) => string
}

/** Returns a function that adds a copy of the log of `session`, as another conversation in the same workspace. */
export function logCopier(home: string, session: string): (copy: Copy) => void {
  const [file] = fs.globSync(path.join(home, 'dsh/sessions/*', session, '*.jsonl.zstd'))
  const lines = zlib.zstdDecompressSync(fs.readFileSync(file!)).toString().trimEnd().split('\n')
  return ({ ageMs, edit = (line) => line }) => {
    const id = `session-${randomUUID()}`
    const earlier = (line: string): string =>
      line.replaceAll(/"(createdAt|time0?)":(\d+)/g, (_, key, time) => `"${key}":${time - ageMs}`)
    const frame = (line: string): Buffer => zlib.zstdCompressSync(`${line}\n`)
    const frames = lines.map((line) => frame(edit(earlier(line).replaceAll(session, id))))
    const folder = path.join(path.dirname(file!), '..', id)
    fs.mkdirSync(folder)
    fs.writeFileSync(path.join(folder, path.basename(file!)), Buffer.concat(frames))
  }
}
