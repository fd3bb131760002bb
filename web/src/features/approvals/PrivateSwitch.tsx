import { Switch } from '../../ui/Switch'

/** Leave for a receiver to be on a private network. */
export function PrivateSwitch({
  allowed,
  onChange,
}: {
  allowed: boolean
  onChange: (allowed: boolean) => void
}) {
  return (
    <Switch
      isSelected={allowed}
      onChange={onChange}
      hint="Needed for an address such as 192.168.1.20, and for http://."
    >
      It is on my home network
    </Switch>
  )
}
