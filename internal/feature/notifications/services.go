package notifications

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider/receiver"
)

// post is a request, in the form that one service wants.
type post struct {
	to     receiver.Address
	header http.Header
	body   []byte
}

// service is a kind of channel. None has a default address: the administrator always gives one.
type service struct {
	name string
	// token and recipient are its words for those, if it cannot do without them.
	token, recipient string
	compose          func(receiver.Address, destination, message) post
}

func (s service) check(d destination) error {
	switch {
	case s.token != "" && d.Token == "":
		return problem.Invalid("%s needs %s.", s.name, s.token)
	case s.recipient != "" && d.Recipient == "":
		return problem.Invalid("%s needs %s.", s.name, s.recipient)
	}
	return nil
}

type object = map[string]any

func asJSON(body object) []byte {
	encoded, _ := json.Marshal(body) // it is all text and numbers
	return encoded
}

func bearer(token string) http.Header {
	if token == "" {
		return http.Header{}
	}
	return http.Header{"Authorization": {"Bearer " + token}}
}

// ifUrgent picks between a service's two priorities.
func ifUrgent[T any](m message, urgent, ordinary T) T {
	if m.event.Entry().Urgent() {
		return urgent
	}
	return ordinary
}

var discordMarkup = regexp.MustCompile("[\\\\*_~`|>#\\[\\]<]")

// unmentioned is for services that have no way to be told to leave mentions alone. It parts each with a space of no width.
var unmentioned = strings.NewReplacer("@", "@\u200b", "<!", "<\u200b!")

// services has every kind but email. Each keeps the name of a file or a title from being read as markup or a mention.
func services() map[string]service {
	return map[string]service{
		"ntfy": {name: "ntfy", compose: func(to receiver.Address, d destination, m message) post {
			header := bearer(d.Token)
			header.Set("Content-Type", "text/plain; charset=utf-8")
			header.Set("Title", m.title)
			header.Set("Priority", ifUrgent(m, "high", "default"))
			return post{to, header, []byte(m.text)}
		}},
		"gotify": {name: "Gotify", token: "an application's token", compose: func(to receiver.Address, d destination, m message) post {
			return post{to.Below("message"), http.Header{"X-Gotify-Key": {d.Token}}, asJSON(object{"title": m.title, "message": m.text, "priority": ifUrgent(m, 8, 4)})}
		}},
		"pushover": {name: "Pushover", token: "an application's token", recipient: "a user key", compose: func(to receiver.Address, d destination, m message) post {
			return post{to.Below("1", "messages.json"), nil, asJSON(object{"token": d.Token, "user": d.Recipient, "title": m.title, "message": m.text})}
		}},
		"discord": {name: "Discord", compose: func(to receiver.Address, _ destination, m message) post {
			content := "**" + m.title + "**\n" + discordMarkup.ReplaceAllString(m.text, `\$0`)
			return post{to, nil, asJSON(object{"content": content, "allowed_mentions": object{"parse": []string{}}})}
		}},
		"slack": {name: "Slack", compose: func(to receiver.Address, _ destination, m message) post {
			text := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(m.title + "\n" + m.text)
			return post{to, nil, asJSON(object{"text": text, "mrkdwn": false})}
		}},
		"telegram": {name: "Telegram", token: "a bot's token", recipient: "a chat id", compose: func(to receiver.Address, d destination, m message) post {
			return post{to.Below("bot"+d.Token, "sendMessage"), nil, asJSON(object{"chat_id": d.Recipient, "text": m.title + "\n" + unmentioned.Replace(m.text)})}
		}},
		"apprise": {name: "Apprise", compose: func(to receiver.Address, _ destination, m message) post {
			return post{to, nil, asJSON(object{"title": m.title, "body": unmentioned.Replace(m.text), "type": ifUrgent(m, "failure", "info"), "format": "text"})}
		}},
		"webhook": {name: "Webhook", compose: func(to receiver.Address, d destination, m message) post {
			return post{to, bearer(d.Token), asJSON(object{"event": m.event, "title": m.title, "message": m.text, "count": m.count})}
		}},
	}
}
