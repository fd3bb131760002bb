/** A list with an item in it, or out of it. */
export function toggled<T>(list: T[], item: T, isIn: boolean): T[] {
  return [...list.filter((one) => one !== item), ...(isIn ? [item] : [])]
}
