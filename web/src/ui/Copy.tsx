import { Check, Copy } from 'lucide-react'
import { useEffect, useState } from 'react'
import { Button } from './Button'
import styles from './Copy.module.css'
import { useReportError } from './Toasts'

const copiedShownMs = 2000

async function copy(text: string) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text)
  // A page served over plain HTTP, as many homes' are, has only the older way.
  const supply = (event: ClipboardEvent) => {
    event.clipboardData?.setData('text/plain', text)
    event.preventDefault()
  }
  document.addEventListener('copy', supply)
  const copied = document.execCommand('copy')
  document.removeEventListener('copy', supply)
  if (!copied) throw new Error('The browser refused.')
}

/** `what` completes the button's spoken name: "Copy the key". */
export function CopyButton({ text, what }: { text: string; what: string }) {
  const [copied, setCopied] = useState(false)
  const reportError = useReportError()
  useEffect(() => {
    if (!copied) return
    const timer = setTimeout(() => setCopied(false), copiedShownMs)
    return () => clearTimeout(timer)
  }, [copied])
  const press = () =>
    copy(text).then(
      () => setCopied(true),
      () => reportError(new Error('This browser will not copy it. Select it, and copy it yourself.')),
    )
  return (
    <Button size="small" icon={copied ? Check : Copy} onPress={press}>
      {copied ? 'Copied' : 'Copy'} <span className="visually-hidden">{what}</span>
    </Button>
  )
}

/** Text that is to be taken somewhere else exactly. */
export function Copyable({ text, what }: { text: string; what: string }) {
  return (
    <div className={styles.copyable}>
      <code>{text}</code>
      <CopyButton text={text} what={what} />
    </div>
  )
}
