import { createContext, useContext, useEffect, useState } from 'react'
import { CHANNEL, type Input, type Method, type Output, type Result } from '../plugin/web/protocol.ts'
import type { Connection } from './host.ts'

/** Calls the plugin in the host. */
export type Api = <Name extends Method>(method: Name, input: Input<Name>) => Promise<Output<Name>>

export const ApiContext = createContext<Api>(() => Promise.reject(new Error('not connected')))

export function connect(connection: Connection): Api {
  async function post(method: Method, input: unknown): Promise<unknown> {
    // Relative, since DSH can be served below a path. The browser adds the host's cookie.
    const response = await fetch(`api${CHANNEL}/${method}`, { method: 'POST', body: JSON.stringify(input) })
    if (!response.ok) throw new Error(`HTTP ${response.status}`)
    return response.json()
  }

  return async (method, input) => {
    const answer = connection.api ? connection.rpc.call(CHANNEL, method, input) : post(method, input)
    const result = (await answer) as Result<Output<typeof method>>
    if (!result.ok) throw new Error(result.error.message)
    return result.value
  }
}

export interface Query<Value> {
  value?: Value
  error?: string
}

/** Calls `method`, and again when `input` or `revision` changes. The last answer stays until the next has come. */
export function useQuery<Name extends Method>(
  method: Name,
  input: Input<Name>,
  revision: unknown,
): Query<Output<Name>> {
  const api = useContext(ApiContext)
  const [query, setQuery] = useState<Query<Output<Name>>>({})
  const json = JSON.stringify(input)
  useEffect(() => {
    let isLatest = true
    api(method, JSON.parse(json)).then(
      (value) => isLatest && setQuery({ value }),
      (error: Error) => isLatest && setQuery({ error: error.message }),
    )
    return () => void (isLatest = false)
  }, [api, method, json, revision])
  return query
}
