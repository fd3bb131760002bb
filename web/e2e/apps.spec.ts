// Other people's music apps, played by a client library that was written for other servers.
import { SubsonicAPI } from 'subsonic-api'
import type { Schemas } from '../src/api/types'
import { expect, expectAccessible, test } from './harness'

test('a password from Connect an app lets an app in, until it is revoked', async ({ page, server }) => {
  await page.setViewportSize({ width: 390, height: 844 })
  await page.goto('/you/apps')
  await page.getByRole('button', { name: 'Make an app password' }).click()
  await page.getByLabel('What will use it').fill('Kitchen radio')
  await page.keyboard.press('Enter')
  await expect(page.locator('code')).toHaveCount(3)
  const [url, username, password] = await page.locator('code').allInnerTexts()
  const app = new SubsonicAPI({ url, auth: { username, password } })
  expect(await app.ping()).toMatchObject({ status: 'ok' })

  await page.getByText('KOReader sync').click()
  await expect(page.locator('code').first()).toHaveText(`${server.url}/kosync`)
  await expect(page.getByRole('img', { name: 'QR code of the address' })).toBeVisible()
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390)
  await expectAccessible(page)

  const [{ id }] = (await app.getArtists()).artists.index[0].artist
  await page.getByRole('button', { name: 'Revoke Kitchen radio' }).click()
  await page.getByRole('alertdialog').getByRole('button', { name: 'Revoke' }).click()
  await expect(page.locator('code')).toHaveCount(1)
  expect(await app.getArtist({ id })).toMatchObject({ status: 'failed', error: { code: 40 } })
})

test('an artist who is starred in an app is liked in the browser, and the other way round', async ({
  page,
  server,
  library,
}) => {
  const { password } = await library.send<Schemas['IssuedAppPassword']>('POST', 'app-passwords', {
    label: 'Phone',
  })
  const app = new SubsonicAPI({ url: server.url, auth: { apiKey: password } })
  const [{ id }] = (await app.getArtists()).artists.index[0].artist
  await app.star({ artistId: id })
  await page.goto(`/people/${id}`)
  await page.getByRole('button', { name: 'Like', pressed: true }).click()
  await expect.poll(async () => (await app.getStarred2()).starred2.artist).toEqual([])
})

/** What Alcove answers with an error, by its code. Every other call of the library must succeed below. */
const refused = {
  0: `getVideos getVideoInfo hls getCaptions getAvatar getShares createShare updateShare deleteShare getPodcasts
    getNewestPodcasts refreshPodcasts createPodcastChannel deletePodcastChannel deletePodcastEpisode downloadPodcastEpisode
    getPodcastEpisode jukeboxControl getInternetRadioStations createInternetRadioStation updateInternetRadioStation
    deleteInternetRadioStation getChatMessages addChatMessage`.split(/\s+/),
  50: 'getUsers createUser updateUser deleteUser changePassword startScan'.split(' '),
}
const notCalls = ['constructor', 'custom', 'customJSON', 'baseURL', 'navidromeSession']

for (const way of ['a token, by GET', 'an API key, by POST']) {
  test(`subsonic-api makes every call with ${way}`, async ({ server, library }) => {
    const { user, password } = await library.send<Schemas['IssuedAppPassword']>('POST', 'app-passwords', {
      label: way,
    })
    const post = way.endsWith('POST')
    const app = new SubsonicAPI({
      url: server.url,
      post,
      auth: post ? { apiKey: password } : { username: user, password },
    })
    const made = new Set(notCalls)
    const call = async (name: string, args?: object) => {
      made.add(name)
      const reply = await app[name](args)
      if (!(reply instanceof Response))
        expect(reply, name).toMatchObject({ status: 'ok', openSubsonic: true })
      return reply
    }
    const ids = (entries: { id: string }[]) => entries.map(({ id }) => id)

    await call('ping')
    expect((await call('getLicense')).license.valid).toBe(true)
    expect((await call('getOpenSubsonicExtensions')).openSubsonicExtensions).toContainEqual({
      name: 'formPost',
      versions: [1],
    })
    expect((await call('getUser', { username: user })).user.streamRole).toBe(true)
    const [music, audiobooks] = (await call('getMusicFolders')).musicFolders.musicFolder
    expect([music.name, audiobooks.name]).toEqual(['Music', 'Audiobooks'])
    const musicFolderId = music.id

    const everything = (await call('search3', { query: '', songCount: 500, musicFolderId })).searchResult3
    expect((await call('getScanStatus')).scanStatus.count).toBe(everything.song.length)
    const { album } = await call('getAlbum', { id: everything.album[0].id })
    const [song, second] = album.song
    const id = song.id
    expect(album.created).toBeInstanceOf(Date)
    expect((await call('getSong', { id })).song).toEqual(song)
    expect(ids((await call('getArtists')).artists.index.flatMap(({ artist }) => artist))).toContain(
      album.artistId,
    )
    expect(ids((await call('getArtist', { id: album.artistId })).artist.album)).toContain(album.id)
    const [folder] = (await call('getIndexes', { musicFolderId })).indexes.index[0].artist
    expect((await call('getMusicDirectory', { id: folder.id })).directory.child).not.toEqual([])
    expect((await call('getGenres')).genres.genre.map(({ value }) => value)).toContain(album.genre)
    expect(
      ids((await call('getSongsByGenre', { genre: album.genre, count: 500 })).songsByGenre.song),
    ).toContain(id)
    expect(ids((await call('getAlbumList', { type: 'newest', size: 500 })).albumList.album)).toContain(
      album.id,
    )
    expect(
      ids((await call('getAlbumList2', { type: 'byGenre', genre: album.genre })).albumList2.album),
    ).toContain(album.id)
    expect((await call('getRandomSongs', { size: 3 })).randomSongs.song).toHaveLength(3)
    expect((await call('search2', { query: song.title })).searchResult2.song[0].title).toBe(song.title)
    expect(ids((await call('getTopSongs', { artist: song.artists[0].name })).topSongs.song)).toContain(id)
    for (const form of ['', '2']) {
      expect((await call(`getArtistInfo${form}`, { id: album.artistId }))[`artistInfo${form}`]).toBeDefined()
      expect((await call(`getAlbumInfo${form}`, { id: album.id })).albumInfo).toBeDefined()
      expect(
        (await call(`getSimilarSongs${form}`, { id, count: 2 }))[`similarSongs${form}`].song,
      ).toHaveLength(2)
    }

    expect((await (await call('stream', { id })).arrayBuffer()).byteLength).toBe(song.size)
    expect((await (await call('download', { id })).arrayBuffer()).byteLength).toBe(song.size)
    const converted = await call('stream', { id, format: 'opus', timeOffset: 1 })
    expect(Buffer.from(await converted.arrayBuffer()).toString('latin1', 0, 4)).toBe('OggS')
    expect((await call('getCoverArt', { id: song.coverArt, size: 64 })).headers.get('Content-Type')).toBe(
      'image/jpeg',
    )
    const texts = await Promise.all(everything.song.map(({ id }) => call('getLyricsBySongId', { id })))
    const [lyrics] = texts.flatMap(({ lyricsList }) => lyricsList.structuredLyrics)
    const plain = await call('getLyrics', { artist: lyrics.displayArtist, title: lyrics.displayTitle })
    expect(plain.lyrics.value).toContain(lyrics.line[0].value)

    await call('star', { id, albumId: album.id })
    await call('setRating', { id, rating: 4 })
    expect((await call('getStarred2')).starred2.song).toMatchObject([{ id, userRating: 4 }])
    await call('unstar', { id, albumId: album.id })
    expect((await call('getStarred')).starred.song).toEqual([])
    await call('scrobble', { id })
    expect((await call('getSong', { id })).song.playCount).toBe((song.playCount ?? 0) + 1)
    await call('reportPlayback', { mediaId: id, mediaType: 'song', positionMs: 1000, state: 'paused' })
    expect((await call('getNowPlaying')).nowPlaying.entry).toContainEqual(
      expect.objectContaining({ id, playerName: way }),
    )

    const playlistId = (await call('createPlaylist', { name: way, songId: [id] })).playlist.id
    await call('updatePlaylist', { playlistId, songIdToAdd: [second.id], songIndexToRemove: [0] })
    expect(ids((await call('getPlaylist', { id: playlistId })).playlist.entry)).toEqual([second.id])
    await call('deletePlaylist', { id: playlistId })
    expect(ids((await call('getPlaylists')).playlists.playlist)).not.toContain(playlistId)
    await call('createBookmark', { id, position: 1500 })
    expect((await call('getBookmarks')).bookmarks.bookmark).toMatchObject([{ position: 1500, entry: { id } }])
    await call('deleteBookmark', { id })
    await call('savePlayQueue', { id: [id, second.id], current: second.id, position: 500 })
    expect((await call('getPlayQueue')).playQueue).toMatchObject({ current: second.id, position: 500 })

    for (const [code, names] of Object.entries(refused)) {
      for (const name of names) {
        made.add(name)
        const reply = await app[name]({ id })
        const told = reply instanceof Response ? (await reply.json())['subsonic-response'] : reply
        expect(told, name).toMatchObject({ status: 'failed', error: { code: Number(code) } })
      }
    }
    expect(Object.getOwnPropertyNames(SubsonicAPI.prototype).filter((name) => !made.has(name))).toEqual([])
  })
}
