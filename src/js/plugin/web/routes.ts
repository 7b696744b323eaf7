import type { Connection } from './host.ts'
import { CHANNEL, type Method, type Methods, type Result } from './protocol.ts'

/** Offers `methods` to the browser, through the host's connection alone. The routes go with its context. */
export function serve(connection: Connection, methods: Methods): void {
  async function answer(method: Method, read: () => unknown): Promise<Result<unknown>> {
    try {
      return { ok: true, value: await methods[method]((await read()) as never) }
    } catch (error) {
      return { ok: false, error: { code: 'internal', message: (error as Error).message, details: {} } }
    }
  }

  if (!connection.fetch) {
    // DSH 0.1 has no sign-in and no page. It gets the indicator's three counts, for this computer only.
    connection.rpc.handle(CHANNEL, (_, input) => answer('conversation', () => input), { authority: 'loopback' })
    return
  }
  for (const method of Object.keys(methods) as Method[]) {
    connection.fetch.register({
      path: `/api${CHANNEL}/${method}`,
      methods: ['POST'],
      requestBody: 'buffered',
      fetch: async (request) => Response.json(await answer(method, () => request.json())),
    })
  }
}
