import type { ReactNode } from 'react'

export interface Guide {
  id: 'music' | 'reading' | 'koreader' | 'photos'
  name: string
  about: string
  /** Below the server's address. */
  path: string
  labelExample: string
  steps: ReactNode[]
}

export const photoGuide: Guide = {
  id: 'photos',
  name: 'Photo backup',
  about:
    'For any app that uploads by WebDAV, such as PhotoSync or FolderSync. It can add to your photos, but never see or delete them, and what you delete here does not come back.',
  path: '/dav',
  labelExample: 'Photos on my phone',
  steps: [
    <>
      In the app, add a <b>WebDAV</b> server, and enter the address, user name and password.
    </>,
    <>
      Choose your camera’s folder, and have it <b>upload only</b>, never sync both ways.
    </>,
  ],
}

export const guides: Guide[] = [
  {
    id: 'music',
    name: 'Music and audiobooks',
    about:
      'For any Subsonic or OpenSubsonic app, such as Symfonium, Amperfy or Feishin. It shares your playlists, likes, queue and place.',
    path: '',
    labelExample: 'Music on my phone',
    steps: [
      <>
        In the app, add a server of the type <b>Subsonic</b> or <b>OpenSubsonic</b>.
      </>,
      'Enter the address, user name and password. If it asks for an API key instead, that is the password.',
    ],
  },
  {
    id: 'reading',
    name: 'Books and comics',
    about:
      'For any reader that opens an OPDS catalogue, such as KOReader, Thorium, Panels or Moon+ Reader. Comics can be read without downloading.',
    path: '/opds',
    labelExample: 'Reader on my tablet',
    steps: [
      <>
        In the app, add a <b>catalogue</b> or an <b>OPDS library</b>.
      </>,
      'Enter the address, user name and password. For an app that wants OPDS 2, add /v2 to the address.',
    ],
  },
  {
    id: 'koreader',
    name: 'KOReader sync',
    about: 'Put down your e-reader, and the book opens here on the same paragraph, and the other way round.',
    path: '/kosync',
    labelExample: 'My e-reader',
    steps: [
      <>
        With a book open, go to <b>Tools → Progress sync → Custom sync server</b>, and enter the address.
      </>,
      <>
        Choose <b>Register / Login</b>, enter the user name and password, and press <b>Login</b>.
      </>,
      <>
        Switch on <b>Automatically keep documents in sync</b>.
      </>,
    ],
  },
  photoGuide,
]
