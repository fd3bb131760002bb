package field

import "net/url"

const maxAddressBytes = 2000

// WebAddress returns text if it is fit to be a link: http or https, with a host and no password. Otherwise it returns nothing.
func WebAddress(text string) string {
	u, err := url.Parse(text)
	if err != nil || (u.Scheme != "http" && u.Scheme != "https") || u.Hostname() == "" || u.User != nil || len(text) > maxAddressBytes {
		return ""
	}
	return u.String()
}
