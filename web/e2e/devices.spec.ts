import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, expectAccessible, testServing } from './harness'
import { encode } from './players/shelf'

const test = testServing(async (server) => {
  const films = join(server.home, 'Movies')
  encode(join(films, 'The Weir (2001).mkv'), 2, '-map 2 -map 1 -c:v mpeg4 -c:a ac3')
  await server.start('serve', films)
})

async function oauth(address: string, route: string, form: Record<string, string>) {
  const body = new URLSearchParams({ client_id: 'alcove', ...form })
  return (await fetch(`${address}/api/v1/oauth/${route}`, { method: 'POST', body })).json()
}

async function statusWith(token: string, address: string) {
  return (await fetch(address, { headers: { Authorization: `Bearer ${token}` } })).status
}

test('a device is paired with what was ticked, listed, and unpaired', async ({ page, server }) => {
  const codes = await oauth(server.url, 'device-authorization', {
    device_name: 'Kitchen TV',
    device_class: 'television',
  })
  await page.goto(`${codes.verification_uri}?code=AAAA-AAAA`)
  await expect(page.getByRole('alert')).toContainText('No device is waiting')
  await page.getByLabel('Code').fill(codes.user_code.toLowerCase())
  await page.getByRole('button', { name: 'Continue' }).click()
  await page.getByRole('checkbox', { name: /^Places and lists/ }).uncheck()
  await expectAccessible(page)
  await page.getByRole('button', { name: 'Pair' }).click()
  await page.getByRole('link', { name: 'See your devices' }).click()

  const { access_token: token } = await oauth(server.url, 'token', {
    grant_type: 'urn:ietf:params:oauth:grant-type:device_code',
    device_code: codes.device_code,
  })
  expect(await statusWith(token, `${server.url}/api/v1/works`)).toBe(200)
  expect(await statusWith(token, `${server.url}/api/v1/activity`)).toBe(403)
  await expect(page.getByRole('list', { name: 'What it may do' }).getByRole('listitem')).toHaveCount(4)

  await page.getByRole('button', { name: 'Unpair Kitchen TV' }).click()
  await page.getByRole('alertdialog').getByRole('button', { name: 'Unpair' }).click()
  await expect(page.getByRole('heading', { name: 'Nothing is paired' })).toBeVisible()
  expect(await statusWith(token, `${server.url}/api/v1/works`)).toBe(401)
})

test('a key is shown once, and has the role that was chosen', async ({ page, server }) => {
  await page.goto('/settings/apps')
  await page.getByRole('button', { name: 'Make a key' }).click()
  await page.getByLabel('What will use it').fill('Tagging script')
  await page.getByRole('radio', { name: /^Curator/ }).check()
  await page.getByRole('button', { name: 'Make the key' }).click()
  await page.getByRole('button', { name: 'Approve' }).click()
  const key = await page.getByRole('code').innerText()
  await page.getByRole('button', { name: 'Done' }).click()
  await expect(page.getByRole('heading', { name: 'Tagging script' })).toBeVisible()
  await expect(page.getByText(key)).toHaveCount(0)
  await expectAccessible(page)
  expect(await statusWith(key, `${server.url}/api/v1/reviews`)).toBe(200)
  expect(await statusWith(key, `${server.url}/api/v1/folders`)).toBe(403)
})

test('a smaller copy is prepared and downloaded', async ({ page, library }) => {
  await page.goto(`/titles/${(await library.first('movie')).id}`)
  await page.getByRole('button', { name: 'More' }).click()
  await page.getByRole('menuitem', { name: 'Prepare a smaller copy' }).click()
  await page.getByRole('radio', { name: /^480p/ }).check()
  await page.getByRole('button', { name: 'Prepare' }).click()

  const saving = page.waitForEvent('download')
  await page.getByRole('link', { name: /^Download/ }).click()
  const saved = await saving
  expect(saved.suggestedFilename()).toBe('The Weir (2001) - 480p.mp4')
  expect(await readFile(await saved.path(), 'latin1')).toMatch(/^.{4}ftyp.*avc1.*mp4a/s)
  await expect(page.getByText(/Kept until/)).toBeVisible()
  await expectAccessible(page)
})
