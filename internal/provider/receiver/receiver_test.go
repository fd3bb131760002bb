package receiver_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/platform/testenv"
	"github.com/alcove-library/alcove/internal/provider/receiver"
	"github.com/alcove-library/alcove/internal/provider/receiver/receivertest"
)

// post gives the result of one send, or the refusal of its address.
func post(t *testing.T, c *receiver.Client, address string, private bool) string {
	to, err := c.Parse(address, private)
	if err != nil {
		return err.Error()
	}
	return c.Post(t.Context(), to, nil, []byte("{}")).Result
}

const (
	taken    = "HTTP 200"
	never    = "never sends"
	loopback = "this computer itself"
	private  = "private network, which has not been allowed"
	plain    = "Use https://"
)

func TestEachAddressIsHeldToTheRulesWhetherTypedOrLookedUp(t *testing.T) {
	w := receivertest.New(t)
	c := receiver.New(w.Network(), "test")
	for _, kind := range []struct {
		addresses                    string
		secure, allowed, allowedHTTP string
	}{
		{"203.0.113.7 2001:db8::7 ::ffff:203.0.113.7 64:ff9b::cb00:7107 172.32.0.1", taken, taken, plain},
		{"10.1.2.3 172.16.0.1 192.168.1.2 100.64.0.9 198.18.0.1 fd12::1 ::ffff:10.1.2.3 64:ff9b::a01:203 2002:c0a8:102::1", private, taken, taken},
		{"127.0.0.1 127.8.9.10 ::1 ::ffff:127.0.0.1", loopback, loopback, loopback},
		{"169.254.1.1 fe80::1 ::ffff:169.254.1.1 64:ff9b::a9fe:101 64:ff9b::7f00:1 2002:7f00:1::1 ::7f00:1", never, never, never},
		{"0.0.0.0 0.1.2.3 :: 224.0.0.251 ff02::1 255.255.255.255 240.0.0.1 192.0.0.9 fec0::1 2001::1 fd00:ec2::1 fd20:ce::254", never, never, never},
	} {
		for address := range strings.FieldsSeq(kind.addresses) {
			w.Name("example.com", address)
			literal := address
			if strings.Contains(address, ":") {
				literal = "[" + address + "]"
			}
			for _, send := range []struct {
				url     string
				private bool
				want    string
			}{
				{"https://example.com", false, kind.secure},
				{"https://example.com", true, kind.allowed},
				{"http://example.com", true, kind.allowedHTTP},
				{"http://" + literal + ":8123", true, kind.allowedHTTP},
			} {
				got, dialled := post(t, c, send.url, send.private), w.Dialled()
				if !strings.Contains(got, send.want) || (len(dialled) > 0) != (send.want == taken) {
					t.Errorf("%s as %s, private %t: %q after dialling %v, want %q", send.url, address, send.private, got, dialled, send.want)
				}
			}
		}
	}
}

func TestANameIsCheckedAgainAtEachSend(t *testing.T) {
	w := receivertest.New(t)
	c := receiver.New(w.Network(), "test")
	to, err := c.Parse(receivertest.URL, false)
	testenv.Must(t, err)
	delivered := func() bool { return c.Post(t.Context(), to, nil, nil).Delivered }
	testenv.Equal(t, "at first", []any{delivered(), w.Dialled()}, []any{true, []string{"203.0.113.7:443"}})
	w.Name("example.com", "192.168.1.2")
	testenv.Equal(t, "once it leads inside", []any{delivered(), w.Dialled()}, []any{false, []string{}})
	w.Name("example.com", "127.0.0.1", "192.168.1.2", "203.0.113.8")
	testenv.Equal(t, "with good and bad answers", []any{delivered(), w.Dialled()}, []any{true, []string{"203.0.113.8:443"}})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	w := receivertest.New(t)
	for _, target := range []string{"http://192.168.1.2/admin", "https://example.com/moved"} {
		w.AnswerWith(http.RedirectHandler(target, http.StatusTemporaryRedirect).ServeHTTP)
		result := post(t, receiver.New(w.Network(), "test"), receivertest.URL, true)
		testenv.Equal(t, target, []any{result, w.Dialled()}, []any{"HTTP 307, a redirect, which is not followed", []string{"203.0.113.7:443"}})
	}
}

func TestLoopbackTakesBothTheFlagAndTheAdministratorsLeave(t *testing.T) {
	w := receivertest.New(t)
	network := w.Network()
	network.AllowLoopback = true
	c := receiver.New(network, "test")
	testenv.Equal(t, "with both", post(t, c, "http://127.0.0.1:8123", true), taken)
	testenv.Equal(t, "with the flag alone", strings.Contains(post(t, c, "https://127.0.0.1", false), private), true)
	w.Dialled()
	for address, want := range map[string]string{
		"http://169.254.1.1": never, "http://0.0.0.0": never, "http://[::]": never, "http://[64:ff9b::7f00:1]": never, "http://203.0.113.7": plain,
	} {
		testenv.Equal(t, address+" is still refused", strings.Contains(post(t, c, address, true), want), true)
	}
	testenv.Equal(t, "a private address", strings.Contains(post(t, c, "https://10.1.2.3", false), private), true)
	testenv.Equal(t, "dialled", w.Dialled(), []string{})
}

func TestFailuresAreToldInPlainWords(t *testing.T) {
	w := receivertest.New(t)
	w.Name("other.test", "203.0.113.9")
	c := receiver.New(w.Network(), "test")
	for address, want := range map[string]string{
		"":                          "should look like",
		"example.com/hook":          "should look like",
		"file:///etc/passwd":        "should look like",
		"https://example.com:70000": "port",
		"http://example.com":        plain,
		"https://ntfy.LocalHost./x": loopback,
		"https://[fe80::1%25eth0]":  never,
		"https://unknown.test":      "name was not found",
		"https://other.test":        "certificate is not trusted",
		"https://example.com:8080":  "does not speak HTTPS",
	} {
		if got := post(t, c, address, false); !strings.Contains(got, want) {
			t.Errorf("%q: %q, want %q", address, got, want)
		}
	}
	w.AnswerWith(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	testenv.Equal(t, "a receiver that hangs up", post(t, c, receivertest.URL+"/secret", false), "The receiver could not be reached")
}
