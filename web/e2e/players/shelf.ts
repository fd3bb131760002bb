// A small invented library with the awkward cases that players meet, made with ffmpeg and served for real.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { testServing } from '../harness'
import { looseFb2, numberedBook } from './books'
import { zip } from './zip'

export function write(path: string, content: string | Buffer) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content)
}

function ffmpeg(args: string[], input = ''): Buffer {
  return execFileSync('ffmpeg', ['-v', 'error', ...args], { input })
}

export function encode(path: string, seconds: number, args: string, metadata: string[] = []) {
  mkdirSync(dirname(path), { recursive: true })
  const inputs =
    '-f ffmetadata -i - -f lavfi -i sine=330:sample_rate=32000 -f lavfi -i testsrc2=320x180:rate=5'
  const tags = [';FFMETADATA1', ...metadata, ''].join('\n')
  ffmpeg([...`${inputs} -map_metadata 0 -t ${seconds} ${args}`.split(' '), path], tags)
}

function chapters(seconds: number, ...titles: string[]): string[] {
  return titles.map(
    (title, i) => `[CHAPTER]\nTIMEBASE=1/1\nSTART=${i * seconds}\nEND=${(i + 1) * seconds}\ntitle=${title}`,
  )
}

const h264 = '-c:v libx264 -preset ultrafast -g 5 -pix_fmt yuv420p'
const film = `${h264} -c:a aac`

export const pitches = { English: 330, French: 880 }

/** A hundred seconds with sound and subtitles in two languages. Each line gives the second at which it starts. */
function dubbed(path: string, codecs: string) {
  const clock = (second: number) => new Date(second * 1000).toISOString().slice(11, 23)
  const lines = (word: string) =>
    Array.from(
      { length: 20 },
      (_, i) => `${i + 1}\n${clock(i * 5)} --> ${clock(i * 5 + 5)}\n${word} ${i * 5}\n\n`,
    ).join('')
  const subtitles = ['Second', 'Seconde'].flatMap((word) => {
    write(join(dirname(path), word), lines(word))
    return ['-f', 'srt', '-i', join(dirname(path), word)]
  })
  const sounds = Object.values(pitches).map((pitch) => `-f lavfi -i sine=${pitch}:sample_rate=32000`)
  const languages = ['a', 's'].map(
    (kind) => `-metadata:s:${kind}:0 language=eng -metadata:s:${kind}:1 language=fra`,
  )
  ffmpeg([
    ...`-f lavfi -i testsrc2=320x180:rate=5 ${sounds.join(' ')}`.split(' '),
    ...subtitles,
    ...`-map 0 -map 1 -map 2 -map 3 -map 4 -t 100 -aac_coder fast ${languages.join(' ')} ${codecs}`.split(
      ' ',
    ),
    path,
  ])
}

function writeVideos(root: string) {
  const movie = (name: string, suffix: string) => join(root, 'Movies', name, name + suffix)
  encode(movie('Test Signal (2020)', '.mkv'), 120, film, chapters(40, 'Opening', 'Middle', 'Closing'))
  encode(
    movie('Longer Signal (2020)', '.mkv'),
    140,
    `${h264} -an`,
    chapters(35, 'Prologue', 'Opening', 'Middle', 'Closing'),
  )
  encode(movie('Two Reels (2021)', ' - cd1.mp4'), 20, film)
  encode(movie('Two Reels (2021)', ' - cd2.mp4'), 20, film)
  const subtitles = (text: string) => `1\n00:00:00,000 --> 00:02:00,000\n${text}\n`
  write(movie('Test Signal (2020)', '.en.srt'), subtitles('The signal is <i>steady</i>.'))
  write(movie('Test Signal (2020)', '.fr.srt'), subtitles('Le signal est stable.'))
  write(movie('Test Signal (2020)', '.de.srt'), 'These are not subtitles.')
  write(movie('Two Reels (2021)', ' - cd1.fr.srt'), subtitles('Première bobine'))
  write(movie('Two Reels (2021)', ' - cd2.fr.srt'), subtitles('Deuxième bobine'))
  encode(movie('Two Cuts (2019)', '.mp4'), 10, film)
  encode(movie('Two Cuts (2019)', ' {edition-Extended}.mp4'), 20, film)
  encode(movie('Old Codec (1999)', '.ts'), 20, '-c:v mpeg2video -r 25 -c:a mp2')
  dubbed(movie('Direct (2004)', '.mp4'), `${h264} -c:a aac -c:s mov_text`)
  dubbed(movie('Surround (2005)', '.mkv'), '-c:v libx264 -preset veryfast -g 23 -pix_fmt yuv420p -c:a ac3')
  dubbed(
    movie('Efficient (2006)', '.mkv'),
    '-c:v libx265 -preset ultrafast -x265-params log-level=none:keyint=40 -c:a ac3',
  )
  dubbed(movie('Talked Over (2007)', '.mkv'), `${h264} -c:a aac -metadata:s:a:1 title=Commentary`)
  // Quick to make and slow to convert: a moment of a large, fast picture, repeated.
  const moment = movie('Heavy (2008)', '.tmp')
  write(
    moment,
    ffmpeg(`-f lavfi -i color=size=3840x2160:rate=100 -t 0.25 ${h264} -g 100 -f matroska -`.split(' ')),
  )
  ffmpeg(['-stream_loop', '80', '-i', moment, '-c', 'copy', movie('Heavy (2008)', '.mkv')])
  const episode = (name: string) => join(root, 'TV', 'Test Card', 'Season 01', `Test Card - ${name}`)
  encode(episode('S01E01 - Bars.mp4'), 20, film)
  encode(episode('S01E02-E03.mkv'), 40, film, chapters(20, 'Grid', 'Circle'))
}

function writeAudio(root: string) {
  const tracks = { 'Low.mp3': '', 'Middle.flac': '', 'Lossless.m4a': ' -c:a alac', 'High.opus': '' }
  for (const [i, [name, codec]] of Object.entries(tracks).entries()) {
    const tags = [
      `title=${name.split('.')[0]}`,
      'artist=The Oscillators',
      'album=Sine Waves',
      `track=${i + 1}`,
    ]
    encode(join(root, 'Music', 'The Oscillators', 'Sine Waves', `0${i + 1} ${name}`), 30, `-vn${codec}`, tags)
  }
  for (const [i, extension] of ['flac', 'mp3', 'm4a', 'opus'].entries()) {
    const tags = [
      `title=Movement ${i + 1}`,
      'artist=The Oscillators',
      'album=Unbroken',
      `track=${i + 1}`,
      'genre=Drone',
    ]
    encode(join(root, 'Music', 'The Oscillators', 'Unbroken', `0${i + 1}.${extension}`), 3, '-vn', tags)
  }
  const loud = ['title=Loud', 'artist=The Amplifiers', 'album=Levels', 'REPLAYGAIN_TRACK_GAIN=-6.02 dB']
  encode(join(root, 'Music', 'The Amplifiers', 'Levels', 'Loud.flac'), 100, '-vn', loud)
  const album = (name: string, file: string) => join(root, 'Music', 'The Oscillators', name, file)
  write(
    album('Sine Waves', '01 Low.lrc'),
    '[00:00.00]A hum begins\n[00:12.00]It holds & holds\n[00:24.00]It fades\n',
  )
  write(album('Sine Waves', '02 Middle.lrc'), 'Words without times\n\nA second verse\n')
  const twice = ['title=Twice', 'artist=The Oscillators', 'album=Two Formats', 'track=1']
  encode(album('Two Formats', '01 Twice.aiff'), 10, '-vn -write_id3v2 1', twice)
  encode(album('Two Formats', '01 Twice.mp3'), 10, '-vn', twice)
  const cuts = ['Attack', 'Sustain', 'Release'].map(
    (title, i) => `TRACK 0${i + 1} AUDIO\nTITLE "${title}"\nINDEX 01 00:${i * 2}0:00\n`,
  )
  encode(album('One Take', 'take.flac'), 60, '-vn')
  const sheet = `PERFORMER "The Oscillators"\nTITLE "One Take"\nFILE "take.flac" WAVE\n${cuts.join('')}`
  write(album('One Take', 'take.cue'), sheet)
  for (const part of [1, 2, 3]) {
    const tags = [`title=Part ${part}`, 'artist=Invented Author', 'album=A Long Tone', `track=${part}`]
    encode(join(root, 'Audiobooks', 'Invented Author', 'A Long Tone', `Part ${part}.mp3`), 40, '-vn', tags)
  }
}

function writeReading(root: string) {
  write(join(root, 'Books', 'Numbered Lamps.epub'), numberedBook())
  write(join(root, 'Books', 'Loose Ends.fb2'), looseFb2())
  const picture = (size: string) => ffmpeg(`-f lavfi -i testsrc2=${size} -frames:v 1 -f mjpeg -`.split(' '))
  const [tall, wide] = [picture('400x600'), picture('800x600')]
  const pages = Array.from({ length: 12 }, (_, i) => [
    `${String(i + 1).padStart(2, '0')}.jpg`,
    i === 5 ? wide : tall,
  ])
  const comic = (series: string, number: number, title: string, more = '') => {
    const info = `<Series>${series}</Series><Number>${number}</Number><Title>${title}</Title>${more}`
    const entries = { 'ComicInfo.xml': `<ComicInfo>${info}</ComicInfo>`, ...Object.fromEntries(pages) }
    write(join(root, 'Comics', series, `${series} 00${number}.cbz`), zip(entries))
  }
  comic('Panels', 1, 'First Panels')
  comic('Panels', 2, 'More Panels')
  comic('Backwards', 1, 'From the Right', '<Manga>YesAndRightToLeft</Manga>')
}

export function writeShelf(root: string) {
  writeVideos(root)
  writeAudio(root)
  writeReading(root)
}

export const test = testServing(async (server) => {
  const root = join(server.home, 'Media')
  cpSync(`${process.env.ALCOVE_TEST_SHELF}`, root, { recursive: true, preserveTimestamps: true })
  await server.start('serve', root)
})
