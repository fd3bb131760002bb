// Command standins plays an OpenID provider and a mail server on loopback, for the browser tests.
// It prints a line of JSON that says where they are, then one for each message, and ends when its input does.
package main

import (
	"encoding/json"
	"io"
	"log"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"os"

	"github.com/emersion/go-smtp"
	"github.com/oauth2-proxy/mockoidc"
)

func main() {
	provider, err := mockoidc.Run()
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	mailServer := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &delivery{}, nil }))
	go func() { log.Fatal(mailServer.Serve(listener)) }()

	err = report(map[string]any{
		"provider": map[string]string{"issuer": provider.Issuer(), "client_id": provider.ClientID, "client_secret": provider.ClientSecret},
		"mailPort": listener.Addr().(*net.TCPAddr).Port,
	})
	if err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func report(line any) error { return json.NewEncoder(os.Stdout).Encode(line) }

// delivery takes any message, for anyone.
type delivery struct{ to string }

func (*delivery) Mail(string, *smtp.MailOptions) error { return nil }
func (*delivery) Reset()                               {}
func (*delivery) Logout() error                        { return nil }

func (d *delivery) Rcpt(to string, _ *smtp.RcptOptions) error {
	d.to = to
	return nil
}

func (d *delivery) Data(r io.Reader) error {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return err
	}
	text, err := io.ReadAll(quotedprintable.NewReader(message.Body))
	if err != nil {
		return err
	}
	return report(map[string]string{"to": d.to, "subject": message.Header.Get("Subject"), "text": string(text)})
}
