import { languageName } from './format'

const commonLanguages =
  'ar cs da de el en es fi fr he hi hu id it ja ko nl no pl pt ro ru sv th tr uk vi zh'.split(' ')

const commonCountries =
  'AR AT AU BE BR CA CH CN CZ DE DK ES FI FR GB GR HU ID IE IL IN IT JP KR MX NL NO NZ PL PT RO RU SE SG TH TR TW UA US VN ZA'.split(
    ' ',
  )

function optionsOf(codes: string[], nameOf: (code: string) => string) {
  return [...new Set(codes)]
    .filter(Boolean)
    .map((id) => ({ id, name: nameOf(id) }))
    .sort((a, b) => a.name.localeCompare(b.name))
}

/** The common languages, and the one that is chosen if any is, by name. */
export function languageOptions(chosen: string) {
  return optionsOf([...commonLanguages, chosen], languageName)
}

export function countryOptions(chosen: string) {
  const names = new Intl.DisplayNames('en-GB', { type: 'region' })
  return optionsOf([...commonCountries, chosen], (code) => names.of(code) ?? code)
}
