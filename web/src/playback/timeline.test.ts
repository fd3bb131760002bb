import { describe, expect, test } from 'vitest'
import {
  buildTimeline,
  nextChapterStart,
  partAt,
  previousChapterStart,
  progressAt,
  resumeTime,
} from './timeline'

function timelineOf(files, starts = [], edition = 'first') {
  const whole = { edition_id: edition, start_seconds: 0, work_start_seconds: null, work_end_seconds: null }
  return buildTimeline({
    work: {
      editions: [{ id: 'first', chapters: starts.map((start_seconds) => ({ title: '', start_seconds })) }],
    },
    files: files.map((file) => ({ ...whole, ...file })),
  })
}

describe('a title in several files', () => {
  const files = [
    { id: 'one', duration_seconds: 100 },
    { id: 'two', duration_seconds: 50, start_seconds: 100 },
  ]
  const timeline = timelineOf(files, [0, 60, 100])

  test('has one clock', () => {
    expect(timeline.duration).toBe(150)
    expect([0, 99.9, 100, 150].map((time) => partAt(timeline, time).file.id)).toEqual([
      'one',
      'one',
      'two',
      'two',
    ])
    expect(progressAt(timeline, 120, 150)).toEqual({ position_seconds: 120, percent: 80, file_id: 'two' })
  })

  test("never saves a time past the server's end, even when the browser finds the file longer", () => {
    expect(progressAt(timeline, 160, 200)).toMatchObject({ position_seconds: 150, percent: 80 })
  })

  test('starts afresh from a place that it does not have', () => {
    expect(resumeTime(timeline, { position_seconds: 120 })).toBe(120)
    expect(resumeTime(timeline, { position_seconds: 400 })).toBe(0)
  })

  test('goes back to the start of a chapter, or from there to the one before', () => {
    expect([1, 59, 61, 70].map((time) => previousChapterStart(timeline.chapters, time))).toEqual([
      0, 0, 0, 60,
    ])
    expect([0, 59.95, 100].map((time) => nextChapterStart(timeline.chapters, time))).toEqual([
      60,
      100,
      undefined,
    ])
  })

  test("does not borrow another edition's chapters", () => {
    expect(timelineOf(files, [0, 60, 100], 'second').chapters).toEqual([])
  })
})

describe('a title cut from a longer file', () => {
  const file = { id: 'all', duration_seconds: 300, work_start_seconds: 100, work_end_seconds: 200 }
  const timeline = timelineOf([file], [0, 100, 150, 200])

  test('counts from its own start, but saves a time in the file', () => {
    expect(timeline.duration).toBe(100)
    expect(timeline.chapters.map((chapter) => chapter.start_seconds)).toEqual([0, 50])
    expect(progressAt(timeline, 25, 100)).toEqual({ position_seconds: 125, percent: 25, file_id: 'all' })
    expect(resumeTime(timeline, { position_seconds: 125 })).toBe(25)
    expect(resumeTime(timeline, { position_seconds: 40 })).toBe(0)
  })

  test('runs to the end of the file when it is the last', () => {
    expect(timelineOf([{ ...file, work_end_seconds: null }]).duration).toBe(200)
  })
})

test('a file of unknown length still resumes', () => {
  const timeline = timelineOf([{ id: 'one', duration_seconds: null }])
  expect(resumeTime(timeline, { position_seconds: 30 })).toBe(30)
  expect(progressAt(timeline, 30, 60)).toMatchObject({ position_seconds: 30, percent: 50 })
})
