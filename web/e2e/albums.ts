import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'

const sampleRate = 8000

/** A second of 8-bit mono sound whose samples depend on `seed`, so that no two files are the same. */
function wave(seed: number): Buffer {
  const file = Buffer.alloc(44 + sampleRate, 128)
  file.write('RIFF\0\0\0\0WAVEfmt ', 0, 'latin1')
  file.writeUInt32LE(file.length - 8, 4)
  file.writeUInt32LE(16, 16)
  file.writeUInt16LE(1, 20)
  file.writeUInt16LE(1, 22)
  file.writeUInt32LE(sampleRate, 24)
  file.writeUInt32LE(sampleRate, 28)
  file.writeUInt16LE(1, 32)
  file.writeUInt16LE(8, 34)
  file.write('data', 36, 'latin1')
  file.writeUInt32LE(sampleRate, 40)
  file.writeUInt32LE(seed, 44)
  return file
}

export function albumTitle(number: number): string {
  return `Sketchbook ${String(number).padStart(3, '0')}`
}

/** Writes invented albums of one song each, numbered `from` to `to`, and gives the songs' paths. */
export async function writeAlbums(folder: string, from: number, to: number): Promise<string[]> {
  const songs = []
  for (let number = from; number <= to; number++) {
    const album = join(folder, 'Invented Band', albumTitle(number))
    const song = join(album, '01 - Opening.wav')
    await mkdir(album, { recursive: true })
    await writeFile(song, wave(number))
    songs.push(song)
  }
  return songs
}
