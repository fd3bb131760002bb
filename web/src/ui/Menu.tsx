import { Check, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import {
  Menu as AriaMenu,
  MenuItem as AriaMenuItem,
  MenuSection as AriaMenuSection,
  Header,
  type MenuItemProps,
  type MenuProps,
  type MenuSectionProps,
  MenuTrigger,
  Popover,
  type PopoverProps,
} from 'react-aria-components'
import styles from './Menu.module.css'

interface Props extends Omit<MenuProps<object>, 'className'> {
  /** The Button or IconButton that opens the menu, and names it. */
  trigger: ReactNode
  placement?: PopoverProps['placement']
  onOpenChange?: (isOpen: boolean) => void
  /** Where the menu is drawn. A full-screen element must pass itself, or the menu stays behind it. */
  container?: Element
}

export function Menu({ trigger, placement = 'bottom end', onOpenChange, container, ...props }: Props) {
  return (
    <MenuTrigger onOpenChange={onOpenChange}>
      {trigger}
      <Popover placement={placement} UNSTABLE_portalContainer={container} className={styles.popover}>
        <AriaMenu {...props} className={styles.menu} />
      </Popover>
    </MenuTrigger>
  )
}

export function MenuItem({
  icon: Icon,
  children,
  ...props
}: Omit<MenuItemProps, 'className' | 'children'> & { icon?: LucideIcon; children: ReactNode }) {
  return (
    <AriaMenuItem
      textValue={typeof children === 'string' ? children : undefined}
      {...props}
      className={styles.item}
    >
      {({ isSelected }) => (
        <>
          {Icon && <Icon size={17} />}
          <span className={styles.label}>{children}</span>
          {isSelected && <Check size={16} className={styles.tick} />}
        </>
      )}
    </AriaMenuItem>
  )
}

export function MenuSection({
  title,
  children,
  ...props
}: Omit<MenuSectionProps<object>, 'className' | 'children'> & { title?: string; children: ReactNode }) {
  return (
    <AriaMenuSection {...props} className={styles.section}>
      {title && <Header className={styles.header}>{title}</Header>}
      {children}
    </AriaMenuSection>
  )
}
