import { encode } from 'uqr'
import styles from './Apps.module.css'

export function QRCode({ text, what }: { text: string; what: string }) {
  const { data, size } = encode(text, { ecc: 'M', border: 3 })
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : '')))
  return (
    <svg
      role="img"
      aria-label={`QR code of ${what}`}
      viewBox={`0 0 ${size} ${size}`}
      className={styles.qrCode}
    >
      <path d={squares.join('')} />
    </svg>
  )
}
