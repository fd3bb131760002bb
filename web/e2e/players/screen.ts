// What a person would see and hear, read off the page.
import { expect, type Frame, type Locator, type Page } from '@playwright/test'

export function timeOf(media: Locator): Promise<number> {
  return media.evaluate((element: HTMLMediaElement) => element.currentTime)
}

export function isPaused(media: Locator): Promise<boolean> {
  return media.evaluate((element: HTMLMediaElement) => element.paused)
}

/** Waits until the element's time has crept forward by half a second. The leap of a seek does not count. */
export async function expectPlaying(media: Locator) {
  let [last, crept] = [await timeOf(media), 0]
  const measure = async () => {
    const now = await timeOf(media)
    if (now > last && now - last < 0.45) crept += now - last
    last = now
    return crept
  }
  await expect.poll(measure, { intervals: [50], message: 'time should advance' }).toBeGreaterThan(0.5)
}

export function slider(within: Page | Locator, name = 'Position'): Locator {
  return within.getByRole('slider', { name, exact: true })
}

export async function sliderValue(control: Locator): Promise<number> {
  return Number(await control.getAttribute('aria-valuenow'))
}

/** Clicks a slider at a share of its width. */
export async function scrub(control: Locator, share: number) {
  await expect(control).not.toHaveAttribute('aria-valuemax', '0')
  const box = await control.boundingBox()
  if (!box) throw new Error('The slider is not on screen.')
  const [x, y] = [box.x + box.width * share, box.y + box.height / 2]
  // Moving there first brings back controls that have faded.
  await control.page().mouse.move(x, y - 1)
  await control.click({ position: { x: x - box.x, y: y - box.y } })
}

export async function swipe(page: Page, from: number, to: number) {
  const device = await page.context().newCDPSession(page)
  const touch = (type: 'touchStart' | 'touchMove' | 'touchEnd', ...xs: number[]) =>
    device.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x) => ({ x, y: 400 })) })
  await touch('touchStart', from)
  for (let step = 1; step <= 8; step++) await touch('touchMove', from + ((to - from) * step) / 8)
  await touch('touchEnd')
  await device.detach()
}

/** The frame that shows a book, once the reader has reached its place. */
export async function bookFrame(page: Page): Promise<Frame> {
  await expect(slider(page)).toBeAttached()
  const frame = page
    .mainFrame()
    .childFrames()
    .find((child) => child.url().startsWith('blob:'))
  if (!frame) throw new Error('No section of a book is loaded.')
  return frame
}

function wordsInView(): string {
  const frame = window.frameElement
  const view = frame?.parentElement?.parentElement?.getBoundingClientRect()
  if (!frame || !view) return ''
  const origin = frame.getBoundingClientRect()
  const words: string[] = []
  const range = document.createRange()
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT)
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const word of node.textContent?.matchAll(/\S+/g) ?? []) {
      range.setStart(node, word.index)
      range.setEnd(node, word.index + word[0].length)
      // A word hyphenated across two pages counts as on the page where it ends.
      const box = [...range.getClientRects()].at(-1)
      if (!box?.width) continue
      const [x, y] = [origin.x + box.x + box.width / 2, origin.y + box.y + box.height / 2]
      if (x > view.left && x < view.right && y > view.top && y < view.bottom) words.push(word[0])
    }
  }
  return words.join(' ')
}

/** The words of a book that are on screen, from their measured boxes. It waits out a page turn. */
export async function textOnScreen(page: Page): Promise<string> {
  let text: string | undefined
  await expect(async () => {
    const before = text
    text = await (await bookFrame(page)).evaluate(wordsInView)
    expect(text).toBe(before)
  }).toPass({ intervals: [150], timeout: 20_000 })
  return text ?? ''
}

/** Does something that should turn a book's page, and gives the text that it leads to. */
export async function turnPage(page: Page, act: () => Promise<unknown>): Promise<string> {
  const before = await textOnScreen(page)
  await act()
  await expect.poll(() => textOnScreen(page)).not.toBe(before)
  return textOnScreen(page)
}

/** The pages of a comic that are drawn, from left to right. */
export function pagesOnScreen(page: Page): Promise<number[]> {
  return page.getByRole('img', { name: /^Page \d+$/ }).evaluateAll((pictures: HTMLImageElement[]) =>
    pictures
      .filter((picture) => picture.naturalWidth > 0)
      .sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x)
      .map((picture) => Number(picture.alt.replace('Page ', ''))),
  )
}

/** The subtitles that are on screen. */
export function linesShown(video: Locator): Promise<(string | null)[]> {
  return video.evaluate(({ textTracks }: HTMLVideoElement) =>
    [...textTracks]
      .filter(({ mode }) => mode === 'showing')
      .flatMap(({ activeCues }) => [...(activeCues ?? [])] as VTTCue[])
      .map((cue) => cue.getCueAsHTML().textContent),
  )
}

/** Listens to an element, and gives a function that tells the loudest pitch in hertz, to the nearest ten. */
export async function listenTo(media: Locator): Promise<() => Promise<number>> {
  const ear = await media.evaluateHandle((element: HTMLMediaElement) => {
    const context = new AudioContext()
    const analyser = new AnalyserNode(context, { fftSize: 16_384, smoothingTimeConstant: 0 })
    context.createMediaElementSource(element).connect(analyser).connect(context.destination)
    return analyser
  })
  return () =>
    ear.evaluate((analyser) => {
      const levels = new Float32Array(analyser.frequencyBinCount)
      analyser.getFloatFrequencyData(levels)
      return (
        10 *
        Math.round(
          (levels.indexOf(Math.max(...levels)) * analyser.context.sampleRate) / analyser.fftSize / 10,
        )
      )
    })
}

/** Chooses from a player's menu by keyboard, which also wakes controls that have faded. */
export async function choose(page: Page, menu: string, item: string | RegExp) {
  await page.getByRole('button', { name: menu, exact: true }).press('Enter')
  await page.getByRole('menu').getByText(item).click()
  await expect(page.getByRole('menu')).toBeHidden()
}
