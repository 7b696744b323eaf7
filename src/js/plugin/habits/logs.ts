/** The conversations that DSH has logged, with or without the plugin. */

import fs from 'node:fs/promises'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { promisify } from 'node:util'
import zlib from 'node:zlib'
import type * as Addon from '#addon'
import type { Header } from '../host/types.ts'
import { ActivityReader, mayBeActivity, rootOf } from './activity.ts'
import type { LoggedEvent, Persistence } from './host.ts'

/** The host parses a log in one piece on its only thread, so a longer one would stall it. */
const MAX_LOG_BYTES = 4 * 1024 * 1024
/** A pause before each log keeps parsing to about a twentieth of the host's time. */
const BYTES_PER_MS = 10_000
const MAX_SUBAGENTS = 8
/** A guess, for a backend that keeps no files. */
const BYTES_PER_EVENT = 2048

interface Logged extends Header {
  eventCount?: number
}

export interface LoggedConversation extends Logged {
  subagents: Logged[]
}

/** Every logged conversation by its workspace, with the latest workspace first. */
export async function listConversations(
  persistence: Persistence,
  signal: AbortSignal,
): Promise<Map<string, LoggedConversation[]>> {
  const listed = await persistence.list(persistence.open ? { signal } : signal)
  const headers = listed.map((entry) => ('header' in entry ? { ...entry.header, eventCount: entry.eventCount } : entry))
  const byId = new Map(headers.map((header) => [header.id, { ...header, subagents: [] as Logged[] }]))
  const roots: LoggedConversation[] = []
  for (const session of byId.values()) {
    const root = rootOf(session, (id) => byId.get(id))
    if (root === session && session.cwd) roots.push(session)
    else if (root) byId.get(root.id)!.subagents.push(session)
  }
  return Map.groupBy(
    roots.toSorted((a, b) => b.createdAt - a.createdAt),
    (root) => root.cwd!,
  )
}

/** What a conversation and its first subagents did. A log that is too long, or that the host refuses, adds nothing. */
export async function readActivities(
  persistence: Persistence,
  conversation: LoggedConversation,
): Promise<Addon.Activity[]> {
  const read = async (header: Logged): Promise<Addon.Activity[]> => {
    const bytes = await logSize(persistence, header)
    if (bytes > MAX_LOG_BYTES) return []
    await sleep(bytes / BYTES_PER_MS, undefined, { ref: false })
    const reader = new ActivityReader(header)
    return (await eventsOf(persistence, header.id)).flatMap((event) => reader.read(event) ?? [])
  }
  const activities: Addon.Activity[][] = []
  for (const header of [conversation, ...conversation.subagents.slice(0, MAX_SUBAGENTS)]) {
    activities.push(await read(header).catch(() => []))
  }
  return activities.flat()
}

async function eventsOf(persistence: Persistence, id: string): Promise<readonly LoggedEvent[]> {
  if (persistence.open) {
    const handle = await persistence.open(id, 'read')
    return (await handle.read().finally(() => handle.close())).events
  }
  // The other readers of 0.1 make an event of every streamed token.
  const lines = (await persistence.readRaw?.(id))?.content.split('\n') ?? []
  const typeOf = (line: string): string => /^\{"type":"([^"]*)/.exec(line)?.[1] ?? ''
  return lines.filter((line) => mayBeActivity(typeOf(line))).map((line) => JSON.parse(line))
}

/** The host tells at most a log's compressed size, which can be a thousandth of what it must parse. */
async function logSize(persistence: Persistence, header: Logged): Promise<number> {
  const location = persistence.locate?.(header)
  // Later hosts keep a database. A log that it has not counted is an old file, which opening would import.
  if (!location) return (header.eventCount ?? Infinity) * BYTES_PER_EVENT
  // A log that an earlier version of DSH wrote has another name in the same folder.
  const folder = path.dirname(location.path)
  const logs = (await fs.readdir(folder)).filter((name) => name.includes('.jsonl'))
  return Math.max(0, ...(await Promise.all(logs.map((name) => plainSize(path.join(folder, name))))))
}

/** Decompresses on another thread, and rejects at the limit. */
async function plainSize(file: string): Promise<number> {
  const { size } = await fs.stat(file)
  if (size > MAX_LOG_BYTES || !file.endsWith('.zstd')) return size
  const options = { info: true, maxOutputLength: MAX_LOG_BYTES, finishFlush: zlib.constants.ZSTD_e_flush }
  let rest = await fs.readFile(file)
  let total = 0
  // Some versions of Node stop after each frame.
  while (rest.length > 0 && total <= MAX_LOG_BYTES) {
    const result: unknown = await promisify(zlib.zstdDecompress)(rest, options)
    const { buffer, engine } = result as { buffer: Buffer; engine: { bytesWritten: number } }
    total += buffer.length
    rest = rest.subarray(engine.bytesWritten || rest.length)
  }
  return total
}
