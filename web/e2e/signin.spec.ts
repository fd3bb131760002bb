// Every way in, on a phone. A server takes ten tries a minute from one address, so each test has its own.
import { createHmac } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import type { Page } from '@playwright/test'
import type { Schemas, Session } from '../src/api/types'
import { expect, expectAccessible, freshTest, Library, owner } from './harness'
import { type StandIns, withStandIns } from './harness/standins'

const test = freshTest.extend<{ admin: Library; standIns: StandIns }>({
  // Passkeys need a name.
  baseURL: ({ server }, use) => use(server.url.replace('127.0.0.1', 'localhost')),
  admin: async ({ server }, use) => {
    await server.start('serve')
    await use(await Library.signIn(server))
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  standIns: ({}, use) => withStandIns(use),
})
test.use({ viewport: { width: 390, height: 844 }, contextOptions: { reducedMotion: 'reduce' } })

/** An invented person. */
const guest = { name: 'Wren', email: 'wren@example.test', password: ' marmalade kite harbour ' }
const newPassword = 'quince lantern voyage'

const press = (page: Page, name: string) => page.getByRole('button', { name, exact: true }).last().click()
const field = (page: Page, label: string) => page.getByLabel(label, { exact: true })
const heading = (page: Page, name: string) => page.getByRole('heading', { name, exact: true })
const expectInside = (page: Page, name = owner.name) =>
  expect(page.getByRole('button', { name: `Account: ${name}` })).toBeVisible()

async function submit(page: Page, values: Record<string, string>) {
  for (const [label, value] of Object.entries(values)) await field(page, label).fill(value)
  await page.keyboard.press('Enter')
}

const signIn = (page: Page, { email, password }: { email: string; password: string }) =>
  submit(page, { Email: email, Password: password })

/** Opens a page in the session that set the server up. */
async function openAs(admin: Library, page: Page, path: string) {
  const { cookies } = await admin.api.storageState()
  await page.context().addCookies(cookies.map((cookie) => ({ ...cookie, domain: 'localhost' })))
  await page.goto(path)
}

async function openSignedOut(page: Page, path: string) {
  await page.goto('about:blank')
  await page.context().clearCookies()
  await page.goto(path)
}

async function check(page: Page, title: string) {
  await expect(heading(page, title)).toBeVisible()
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390)
  await expectAccessible(page)
}

async function addGuest(admin: Library, household?: string): Promise<string> {
  const profile = { name: guest.name, avatar_color: '#336699', new_household: household }
  return (await admin.send<{ id: string }>('POST', 'profiles', profile)).id
}

/** What an authenticator app shows (RFC 6238), `stepsAhead` half-minutes from now. */
function appCode(key: string, stepsAhead = 0): string {
  const alphabet = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'
  const bits = [...key.replaceAll(' ', '')].map((letter) =>
    alphabet.indexOf(letter).toString(2).padStart(5, '0'),
  )
  const secret = Buffer.from(
    bits
      .join('')
      .match(/.{8}/g)
      .map((byte) => Number.parseInt(byte, 2)),
  )
  const step = Buffer.alloc(8)
  step.writeUInt32BE(Math.floor(Date.now() / 30_000) + stepsAhead, 4)
  const digest = createHmac('sha1', secret).update(step).digest()
  return String((digest.readUInt32BE(digest[19] & 0xf) & 0x7fffffff) % 1e6).padStart(6, '0')
}

test('someone who is invited joins, sets up two-step codes, and no code works twice', async ({
  page,
  admin,
}) => {
  const id = await addGuest(admin, 'Next door')
  await openAs(admin, page, `/settings/people/${id}`)
  await press(page, 'Invite…')
  await submit(page, { 'Their email': guest.email })
  await check(page, 'Wren’s invitation')
  const link = await page.getByRole('dialog').locator('code').first().innerText()
  await openSignedOut(page, link.replace('localhost', '127.0.0.1'))
  await check(page, 'Welcome, Wren')
  await expect(page).toHaveURL(/\/invitation$/)
  await submit(page, { Password: guest.password })
  await press(page, 'Account: Wren')
  await page.getByRole('menuitem', { name: 'Security' }).click()
  await expect(page.getByText('Passkeys need Alcove to be reached by name')).toBeVisible()

  await press(page, 'Set up two-step codes')
  await check(page, 'Set up two-step codes')
  const key = await page.getByRole('dialog').locator('code').innerText()
  const firstCode = appCode(key)
  await submit(page, { 'Six-digit code': firstCode })
  await check(page, 'Save your recovery codes')
  const codes = await page.getByRole('dialog').getByRole('listitem').allInnerTexts()
  const [saved] = await Promise.all([page.waitForEvent('download'), press(page, 'Save as a file')])
  expect(await readFile(await saved.path(), 'utf8')).toContain(codes.join('\n'))

  await openSignedOut(page, '/sign-in')
  await signIn(page, guest)
  await submit(page, { 'Six-digit code': firstCode })
  await expect(page.getByRole('alert')).toContainText('has been used')
  await check(page, 'One more step')
  await submit(page, { 'Six-digit code': appCode(key, 1) })
  await expectInside(page, guest.name)

  await openSignedOut(page, '/you/security')
  await signIn(page, guest)
  await press(page, 'Use a recovery code')
  await submit(page, { 'Recovery code': codes[0] })
  await expect(page.getByText('You have 9 left.')).toBeVisible()
  const sessions = page.getByRole('list', { name: 'Where you are signed in' }).getByRole('listitem')
  await expect(sessions).toHaveCount(3)
  await check(page, 'Two-step codes are on')
  await press(page, 'Sign out everywhere else')
  await page.getByRole('alertdialog').getByRole('button', { name: 'Sign out everywhere else' }).click()
  await expect(sessions).toHaveCount(1)
})

test('a passkey signs in, and a sensitive change asks for it or the password', async ({ page, admin }) => {
  const chromium = await page.context().newCDPSession(page)
  await chromium.send('WebAuthn.enable')
  await chromium.send('WebAuthn.addVirtualAuthenticator', {
    options: {
      protocol: 'ctap2',
      transport: 'internal',
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  })
  await openAs(admin, page, '/you/security')
  await press(page, 'Add a passkey')
  await submit(page, { Name: 'My phone' })
  const passkeys = page.getByRole('list', { name: 'Passkeys' })
  await expect(passkeys).toContainText('Never used')

  await openSignedOut(page, '/you/security')
  await press(page, 'Use a passkey')
  await expect(passkeys).toContainText('Used just now')

  // A visit to a housemate's profile ends the proof, as ten minutes would.
  const own = (await admin.send<Session>('GET', 'session')).profile.id
  const housemate = await addGuest(admin)
  const browser = new Library(page.request)
  const pin = '2580'
  await browser.send('PUT', `profiles/${own}/pin`, { pin })
  const loseProof = async () => {
    await page.goto('about:blank')
    for (const profile_id of [housemate, own])
      await browser.send('PUT', 'session/profile', { profile_id, pin })
    await page.goto('/you/security')
  }
  await loseProof()
  await press(page, 'Change email')
  await submit(page, { Email: 'moved@example.test' })
  await expect(field(page, 'Password')).toBeFocused()
  await page.keyboard.press('Escape')
  await expect(page.getByRole('alert')).toContainText('Nothing was changed')
  expect(await admin.send('GET', 'account')).toMatchObject({ email: owner.email })
  await press(page, 'Save')
  await submit(page, { Password: 'not the password' })
  await expect(page.getByRole('dialog', { name: 'Confirm it’s you' })).toContainText('not your password')
  await check(page, 'Confirm it’s you')
  await submit(page, { Password: owner.password })
  await expect(page.getByText('You sign in as moved@example.test')).toBeVisible()

  await loseProof()
  await press(page, 'Remove the passkey “My phone”')
  await press(page, 'Remove')
  await press(page, 'Use a passkey')
  await expect(page.getByRole('button', { name: 'Add a passkey' })).toBeVisible()
  await expect(page.getByText('My phone')).toHaveCount(0)
})

test('an OpenID provider signs in only someone who has linked it', async ({
  page,
  admin,
  standIns: { provider },
}) => {
  await openAs(admin, page, '/settings/sign-in')
  await press(page, 'Add a provider')
  await check(page, 'Add a provider')
  await submit(page, {
    Name: 'Gate',
    Issuer: provider.issuer,
    'Client ID': provider.client_id,
    'Client secret': provider.client_secret,
  })
  // The secret outlives a change that leaves it out.
  await press(page, 'Change Gate')
  await submit(page, { Name: 'Gatehouse' })
  await expect(page.getByRole('button', { name: 'Change Gatehouse' })).toBeVisible()

  await openSignedOut(page, '/you/security')
  await press(page, 'Continue with Gatehouse')
  await expect(page.getByRole('alert')).toContainText('not linked to an account here')
  await check(page, 'Sign in')
  await signIn(page, owner)
  await press(page, 'Link Gatehouse')
  await expect(page.getByRole('list', { name: 'Linked sign-ins' })).toContainText('jane.doe@example.com')

  await openSignedOut(page, '/search?q=tide')
  await press(page, 'Continue with Gatehouse')
  await expectInside(page)
  await expect(page).toHaveURL('/search?q=tide')
})

test('mail is set up and tested, and its link resets a password', async ({ page, admin, standIns }) => {
  await openAs(admin, page, '/settings/sign-in')
  await press(page, 'Set up mail')
  await check(page, 'Mail')
  await submit(page, {
    'Mail server': '127.0.0.1',
    Port: String(standIns.mailPort),
    'Send from': 'alcove@example.test',
  })
  await press(page, 'Send')
  await expect(page.getByRole('alert')).toContainText('does not offer STARTTLS')
  await press(page, 'Change settings')
  await page.getByLabel('Encryption').selectOption('none')
  await press(page, 'Save')
  await press(page, 'Send')
  expect(await standIns.nextMail()).toMatchObject({ to: owner.email, subject: 'A test from Alcove' })

  await openSignedOut(page, '/sign-in')
  await page.getByRole('link', { name: 'Forgot your password?' }).click()
  await check(page, 'Forgot your password?')
  await submit(page, { Email: owner.email })
  await expect(heading(page, 'Look in your inbox')).toBeVisible()
  await page.goto((await standIns.nextMail()).text.match(/http\S+/)[0])
  await expect(page).toHaveURL('/reset-password')
  await submit(page, { 'New password': newPassword })
  await page.getByRole('link', { name: 'Sign in' }).click()
  await signIn(page, { ...owner, password: newPassword })
  await expectInside(page)
})

test('a temporary password must be replaced', async ({ page, admin }) => {
  const path = `profiles/${await addGuest(admin, 'Next door')}/temporary-password`
  const temporary = await admin.send<Schemas['TemporaryPassword']>('POST', path, { email: guest.email })
  await new Library(page.request).send('POST', 'session', {
    email: guest.email,
    password: temporary.password,
  })
  await page.goto('/choose-password?next=/collections')
  await submit(page, { 'New password': temporary.password })
  await expect(page.getByRole('alert')).toContainText('That is the temporary password')
  await check(page, 'Choose your password')
  await submit(page, { 'New password': newPassword })
  await expectInside(page, guest.name)
  await expect(page).toHaveURL('/collections')
})
