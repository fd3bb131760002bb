import type { ReactNode } from 'react'
import { classes } from './classes'
import { Logo } from './Logo'
import { useDocumentTitle } from './useDocumentTitle'
import styles from './Welcome.module.css'

interface Props {
  title: string
  step?: string
  lead: ReactNode
  wide?: boolean
  children: ReactNode
}

/** The page around sign-in and setup, before there is a library to show. */
export function Welcome({ title, step, lead, wide, children }: Props) {
  useDocumentTitle(title)
  return (
    <main className={styles.welcome}>
      <div className={classes(styles.column, wide && styles.wide)}>
        <Logo />
        <div className={styles.heading}>
          {step && <p className={styles.step}>{step}</p>}
          <h1>{title}</h1>
          <p className={styles.lead}>{lead}</p>
        </div>
        {children}
      </div>
      <Niche />
    </main>
  )
}

const spines = [
  { width: 26, height: 150, fill: '#2b1710' },
  { width: 34, height: 186, fill: '#7d2f22' },
  { width: 20, height: 168, fill: '#1f3a3c' },
  { width: 30, height: 136, fill: '#4b2616' },
]

/** A lamplit alcove with books, a record and a reel of film. */
function Niche() {
  return (
    <div className={styles.art}>
      <svg viewBox="0 0 480 640" aria-hidden="true">
        <radialGradient id="lamplight" cx="0.5" cy="0.3" r="0.8">
          <stop stopColor="#ffe2a8" />
          <stop offset="0.45" stopColor="#f2a65a" />
          <stop offset="1" stopColor="#b8482a" />
        </radialGradient>
        <path d="M10 240a230 230 0 0 1 460 0v350H10z" fill="#ffffff0a" />
        <path d="M40 240a200 200 0 0 1 400 0v350H40z" fill="url(#lamplight)" />
        <path d="M240 40v116" stroke="#2b1710" strokeWidth="3" />
        <circle cx="240" cy="198" r="14" fill="#fffaf0" />
        <path d="M194 198a46 46 0 0 1 92 0z" fill="#2b1710" />
        {spines.map(({ width, height, fill }, index) => {
          const x = spines.slice(0, index).reduce((sum, spine) => sum + spine.width + 3, 62)
          return (
            <g key={fill}>
              <rect x={x} y={590 - height} width={width} height={height} rx="2" fill={fill} />
              <path d={`M${x} ${610 - height}h${width}m0 7h-${width}`} stroke="#f4b56b" opacity="0.6" />
            </g>
          )
        })}
        <rect x="212" y="440" width="24" height="150" rx="2" fill="#f8e6c4" transform="rotate(-13 212 590)" />
        <g transform="translate(340 508)" fill="none" stroke="#ffffff1c">
          <circle r="82" fill="#1c110c" stroke="none" />
          <circle r="68" />
          <circle r="56" />
          <circle r="44" />
          <circle r="16" stroke="#e0703a" strokeWidth="24" />
        </g>
        <g transform="translate(276 550)" fill="#f2a65a">
          <circle r="40" fill="#1f3a3c" />
          <circle r="3" />
          {[0, 72, 144, 216, 288].map((angle) => (
            <circle key={angle} cy="-22" r="9" transform={`rotate(${angle})`} />
          ))}
        </g>
        <rect y="590" width="480" height="16" rx="3" fill="#54301d" />
      </svg>
    </div>
  )
}
