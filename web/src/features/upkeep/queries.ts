import { infiniteQueryOptions, keepPreviousData, queryOptions } from '@tanstack/react-query'
import { api, unwrap } from '../../api/client'
import { allPages, byCursor } from '../../api/queries'
import type { Schemas } from '../../api/types'

export type Task = Schemas['ScheduledTask']
export type Run = Schemas['TaskRun']
export type Disk = Schemas['Disk']
export type Entry = Schemas['SystemActivity']
export type Write = Schemas['TracedWrite']

const briskMs = 1000
const idleMs = 15_000
const limit = 50

export const statusQuery = queryOptions({
  queryKey: ['upkeep', 'status'],
  queryFn: ({ signal }) => unwrap(api.GET('/api/v1/system/status', { signal })),
  staleTime: 0,
  refetchInterval: ({ state }) =>
    state.data?.disks.every((disk) => disk.state === 'ok') ? idleMs : 2 * briskMs,
})

export const tasksQuery = queryOptions({
  queryKey: ['upkeep', 'tasks'],
  queryFn: ({ signal }) =>
    allPages((query) => unwrap(api.GET('/api/v1/system/scheduled-tasks', { params: { query }, signal }))),
  staleTime: 0,
  refetchInterval: ({ state }) => (state.data?.some((task) => task.state !== 'idle') ? briskMs : idleMs),
})

/** It is asked for again whenever the task moves on. */
export function runsQuery({ key, state, last_run }: Task) {
  return infiniteQueryOptions({
    queryKey: ['upkeep', 'runs', key, state, last_run?.id],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET('/api/v1/system/scheduled-tasks/{task}/runs', {
          params: { path: { task: key }, query: { cursor, limit } },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    ...byCursor,
  })
}

export function activityQuery(filter: { category?: Entry['category']; q?: string }) {
  return infiniteQueryOptions({
    queryKey: ['upkeep', 'activity', filter],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/system/activity', { params: { query: { ...filter, cursor, limit } }, signal })),
    placeholderData: keepPreviousData,
    staleTime: 0,
    refetchInterval: idleMs,
    ...byCursor,
  })
}

export function writesQuery(q: string | undefined) {
  return infiniteQueryOptions({
    queryKey: ['upkeep', 'writes', q],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET('/api/v1/system/writes', { params: { query: { q, cursor, limit } }, signal })),
    placeholderData: keepPreviousData,
    staleTime: 0,
    ...byCursor,
  })
}
