/** The parts of DSH that `autoTune` touches. Any of its services can be missing. */

import type { Dispose, Header, SessionEvent } from '../host/types.ts'

export interface Session {
  header: Header
}

export interface LoggedEvent extends SessionEvent {
  time: number
}

export interface Persistence {
  /** 0.1 takes the signal itself, and gives the headers themselves. */
  list(
    cancel: AbortSignal | { signal: AbortSignal },
  ): Promise<readonly (Header | { header: Header; eventCount?: number })[]>
  /** Where a backend that keeps files has this log, or would write it. */
  locate?(header: Header): { path: string } | undefined
  /** On 0.1. */
  readRaw?(id: string): Promise<{ content: string } | undefined>
  /** From 0.2. */
  open?(
    id: string,
    access: 'read',
  ): Promise<{ read(): Promise<{ events: readonly LoggedEvent[] }>; close(): Promise<void> }>
}

export interface Domain {
  table(name: string): {
    entries(): Iterable<[string, unknown]>
    put(key: string, value: unknown): Promise<void>
    delete(key: string): Promise<unknown>
  }
  close(): Promise<void>
}

export interface Domains {
  open(spec: object): Promise<Domain>
}

interface Services {
  sessionPersistence: Persistence
  storageDomain: Domains
  loader: { import(name: string): Promise<unknown> }
  dshHomePath(folder: string): string
}

interface Events {
  'session/event'(session: Session, event: LoggedEvent): void
  /** The host waits for this before a request, a call, and its exit. */
  'session/flush'(session: Session): Promise<unknown> | undefined
}

/** The plugin's cordis context. */
export interface Host {
  agents: { get(id: string): { session: Session } | undefined }
  on<Name extends keyof Events>(name: Name, listener: Events[Name]): Dispose
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject(services: [keyof Services], use: () => void): { dispose(): unknown }
}
