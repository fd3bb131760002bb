import { useQuery } from '@tanstack/react-query'
import { ScanText } from 'lucide-react'
import { api, unwrap } from '../../api/client'
import { useChange } from '../../api/useChange'
import { formatList, languageName } from '../../ui/format'
import { Section } from '../../ui/Page'
import { Note, Stack, Statement } from '../../ui/Panel'
import { Loading } from '../../ui/Spinner'
import { ErrorState } from '../../ui/States'
import { Switch } from '../../ui/Switch'
import { useDocumentTitle } from '../../ui/useDocumentTitle'

const queryKey = ['text-recognition']

/** Tesseract names a language by three letters, and may add a script: chi_sim. */
function nameOf(code: string): string {
  const [language = code, ...variant] = code.split('_')
  return languageName(language) + (variant.length > 0 ? ` (${variant.join(', ')})` : '')
}

export function RecognitionSettings() {
  useDocumentTitle('Text recognition')
  const { data, error, refetch } = useQuery({
    queryKey,
    queryFn: ({ signal }) => unwrap(api.GET('/api/v1/text-recognition', { signal })),
    staleTime: 0,
  })
  const choose = useChange(
    (languages: string[]) => unwrap(api.PUT('/api/v1/text-recognition', { body: { languages } })),
    {
      touches: queryKey,
    },
  )
  if (!data) return error ? <ErrorState error={error} onRetry={refetch} /> : <Loading />
  if (!data.installed) {
    return (
      <Statement icon={ScanText} title="Scans are waiting for Tesseract">
        <p>
          Install it on the server, on Debian with <code>apt install tesseract-ocr</code>. Alcove then reads
          the scanned pages that wait. Documents with text of their own can be searched already.
        </p>
      </Statement>
    )
  }
  const chosen = choose.isPending ? choose.variables : data.languages
  return (
    <>
      <Statement icon={ScanText} title={`Scans are read in ${formatList(data.languages.map(nameOf))}`}>
        <p>Tesseract reads them on this server. No page leaves it, and no file is altered.</p>
      </Statement>
      <Section title="Languages">
        <Note>
          Choose up to five; each one slows every page. The choice holds for pages that are read from now on,
          and any document can be read again from its menu. For another language, install its package, such as{' '}
          <code>tesseract-ocr-deu</code>.
        </Note>
        <Stack>
          {data.available.map((code) => (
            <Switch
              key={code}
              isSelected={chosen.includes(code)}
              isDisabled={chosen.length === 1 && chosen.includes(code)}
              onChange={(on) =>
                choose.mutate(on ? [...chosen, code] : chosen.filter((other) => other !== code))
              }
            >
              {nameOf(code)}
            </Switch>
          ))}
        </Stack>
      </Section>
    </>
  )
}
