import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { confirmBy, fetchConfirming } from './confirmation'
import { ApiError } from './errors'

/** An invented server that refuses for want of a step until `needs` is cleared, and then echoes. */
async function refusing(needs: string | undefined) {
  const state = { needs, requests: 0 }
  const server = createServer(async (request, response) => {
    const body = await text(request)
    state.requests++
    if (state.needs) response.writeHead(403).end(JSON.stringify({ type: `urn:alcove:needs:${state.needs}` }))
    else response.end(body)
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  return { state, send: (body: string) => fetchConfirming(new Request(address, { method: 'POST', body })) }
}

test('a confirmed request is sent again whole', async () => {
  const { state, send } = await refusing('confirmation')
  onTestFinished(
    confirmBy(async () => {
      state.needs = undefined
    }),
  )
  expect(await (await send('a change')).text()).toBe('a change')
  expect(state.requests).toBe(2)
})

test('a request that is not confirmed fails and is not sent again, and the next one asks afresh', async () => {
  const { state, send } = await refusing('confirmation')
  const ask = vi.fn(() => Promise.reject(new ApiError(403, { detail: 'Declined.' })))
  onTestFinished(confirmBy(ask))
  await expect(send('one')).rejects.toThrow('Declined.')
  await expect(send('two')).rejects.toThrow('Declined.')
  expect([state.requests, ask.mock.calls.length]).toEqual([2, 2])
})

test('a refusal for another step reaches its caller', async () => {
  const { state, send } = await refusing('admin_pin')
  onTestFinished(confirmBy(async () => undefined))
  expect((await ApiError.of(await send('a change'))).needs).toBe('admin_pin')
  expect(state.requests).toBe(1)
})
