package receiver

import "testing"

// Only the verdict is asked for: nothing is dialled.
func TestOnlyReservedAddressesAreRefusedToOtherSenders(t *testing.T) {
	for address, refused := range map[string]bool{
		"127.0.0.1:80": false, "[::1]:80": false, "192.168.1.2:80": false, "203.0.113.9:443": false,
		"169.254.7.7:80": true, "[fe80::7%eth0]:80": true, "224.0.0.7:80": true, "0.0.0.0:80": true, "[64:ff9b::7f00:1]:80": true, "none": true,
	} {
		if err := RefuseReserved("tcp", address, nil); (err != nil) != refused {
			t.Errorf("%s: %v", address, err)
		}
	}
}
