// Package completion completes a command line in bash, zsh and fish. The shells'
// scripts know no command or flag: they ask the program at each press of Tab, so
// they cannot fall behind it.
package completion

import (
	"embed"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// Request is the first argument with which a script asks. The words typed so far follow it.
const Request = "__complete"

// files is the reply that leaves it to the shell to offer the names of files.
const files = ":files\n"

//go:embed scripts
var scripts embed.FS

// Script returns what a shell must load.
func Script(shell string) ([]byte, error) { return scripts.ReadFile("scripts/alcove." + shell) }

// Chooser is a flag's type that has a fixed set of values, where an enum tag will not do.
type Chooser interface{ Choices() []string }

// Reply says what the last of the words, which may be empty, could become: a
// line for each candidate, with any description after a tab.
func Reply(root *kong.Node, words []string) string {
	if len(words) == 0 {
		words = []string{""}
	}
	at, partial := position{command: root}, words[len(words)-1]
	for _, word := range words[:len(words)-1] {
		at.pass(word)
	}
	isFlag := strings.HasPrefix(partial, "-") && !at.flagsEnded
	name, _, joined := strings.Cut(partial, "=")
	switch argument := at.nextArgument(); {
	case at.awaiting != nil:
		return values(at.awaiting.Value, "", partial)
	case isFlag && joined:
		if flag := at.flag(name); flag != nil {
			return values(flag.Value, name+"=", partial)
		}
		return ""
	case !isFlag && !at.command.Leaf():
		return commands(at.command, partial)
	case !isFlag && argument != nil:
		return values(argument, "", partial)
	}
	var reply strings.Builder
	for _, flag := range at.flags() {
		reply.WriteString(offer("--"+flag.Name, flag.Help, partial))
	}
	return reply.String()
}

// position is where the words so far have led. A mistake among them is passed over.
type position struct {
	command    *kong.Node
	arguments  int
	awaiting   *kong.Flag
	flagsEnded bool
}

func (p *position) pass(word string) {
	child := slices.IndexFunc(p.command.Children, func(c *kong.Node) bool { return c.Name == word })
	switch {
	case p.awaiting != nil:
		p.awaiting = nil
	case word == "--":
		p.flagsEnded = true
	case strings.HasPrefix(word, "-") && !p.flagsEnded:
		if flag := p.flag(word); flag != nil && !flag.IsBool() {
			p.awaiting = flag
		}
	case child >= 0:
		p.command, p.arguments = p.command.Children[child], 0
	default:
		p.arguments++
	}
}

func (p *position) flags() []*kong.Flag { return slices.Concat(p.command.AllFlags(true)...) }

func (p *position) flag(word string) *kong.Flag {
	for _, flag := range p.flags() {
		if word == "--"+flag.Name || word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}

func (p *position) nextArgument() *kong.Value {
	for i, argument := range p.command.Positional {
		if i == p.arguments || argument.IsCumulative() {
			return argument
		}
	}
	return nil
}

func commands(parent *kong.Node, partial string) string {
	var reply strings.Builder
	for _, command := range parent.Children {
		if !command.Hidden {
			reply.WriteString(offer(command.Name, command.Help, partial))
		}
	}
	return reply.String()
}

func values(value *kong.Value, prefix, partial string) string {
	var choices []string
	if chooser, ok := value.Target.Interface().(Chooser); ok {
		choices = chooser.Choices()
	} else if value.Enum != "" {
		choices = value.EnumSlice()
	} else if isPath(value) {
		return files
	}
	var reply strings.Builder
	for _, choice := range choices {
		reply.WriteString(offer(prefix+choice, "", partial))
	}
	return reply.String()
}

// isPath holds for a flag whose help calls its value DIR or FILE, and for any argument that is plain text.
func isPath(value *kong.Value) bool {
	if value.Flag != nil {
		return value.Flag.PlaceHolder == "DIR" || value.Flag.PlaceHolder == "FILE"
	}
	return value.Target.Kind() == reflect.String || value.IsSlice()
}

// offer describes a candidate by the first sentence of its help.
func offer(candidate, help, partial string) string {
	if !strings.HasPrefix(candidate, partial) {
		return ""
	}
	sentence, _, _ := strings.Cut(help, ". ")
	return strings.TrimSuffix(candidate+"\t"+strings.TrimSuffix(sentence, "."), "\t") + "\n"
}
