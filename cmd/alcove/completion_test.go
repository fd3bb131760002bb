package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/app/apptest"
	"github.com/alcove-library/alcove/internal/core/library"
	"github.com/alcove-library/alcove/internal/platform/completion"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

func firstFields(output string) string {
	var fields []string
	for line := range strings.Lines(output) {
		field, _, _ := strings.Cut(strings.TrimSpace(line), "\t")
		fields = append(fields, field)
	}
	return strings.Join(fields, " ")
}

func TestCompletionFollowsTheCommandTree(t *testing.T) {
	root := newParser(t.Context()).Model.Node
	for line, want := range map[string]string{
		"ser":                            "serve",
		"admin key ":                     "create list revoke",
		"admin --data key ke":            "key",
		"admin --trace-writes key l":     "list",
		"admin key list --da":            "--data",
		"admin key create --role c":      "curator consumer",
		"admin key create --role=a":      "--role=administrator",
		"admin key revoke ":              "",
		"serve --tls":                    "--tls-cert --tls-key",
		"serve --kind mo":                "movies",
		"serve --listen ":                "",
		"serve --data ":                  ":files",
		"serve --data=/sr":               ":files",
		"serve --data=/srv one two ":     ":files",
		"serve -- --li":                  ":files",
		"serve --unknown=":               "",
		"plugin pack . -o ":              ":files",
		"backup create house.backup --e": "--encrypt",
		"completion ":                    "bash zsh fish",
		"completion zsh ":                "--help",
	} {
		apptest.Equal(t, line, firstFields(completion.Reply(root, strings.Split(line, " "))), want)
	}
	apptest.Equal(t, "a description", completion.Reply(root, []string{"vers"}), "version\tPrint the version\n")
	for _, kind := range kindFlag("").Choices() {
		_, err := library.ParseKind(kind)
		apptest.Must(t, err)
	}
}

// pressTab has zsh type $2 and a Tab at the interactive shell $1, which first runs $3, and prints the words that result.
const pressTab = `
zmodload zsh/zpty
zpty shell $1
zpty -w shell "$3; echo load''ed"
zpty -r shell seen '*loaded*'
zpty -w shell "$2"$'\t\C-a'"printf '%s,' be''gin "$'\C-e'" e''nd"
zpty -r shell seen '*begin,*,end,*'
zpty -d shell
print -r -- ${${seen##*begin,}%%,end,*}`

func TestEachShellCompletes(t *testing.T) {
	zsh, u := testenv.Tool(t, "zsh"), newUser(t)
	run := func(t *testing.T, program string, args ...string) string {
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = u.home
		cmd.Env = []string{"HOME=" + u.home, "TERM=vt100", "PATH=" + filepath.Dir(binary) + ":" + os.Getenv("PATH")}
		output, err := cmd.Output()
		apptest.Must(t, err)
		return strings.TrimSpace(string(output))
	}
	for name, complete := range map[string]func(*testing.T, string) string{
		"bash": func(t *testing.T, line string) string {
			return run(t, zsh, "-fc", pressTab, "-", "bash --norc", line, `eval "$(alcove completion bash)"`)
		},
		"zsh": func(t *testing.T, line string) string {
			return run(t, zsh, "-fc", pressTab, "-", "zsh -f", line, "bindkey -e; autoload compinit; compinit -u; source <(alcove completion zsh)")
		},
		"fish": func(t *testing.T, line string) string {
			return firstFields(run(t, testenv.Tool(t, "fish"), "--no-config", "-c", "alcove completion fish | source; complete -C $argv[1]", line))
		},
	} {
		t.Run(name, func(t *testing.T) {
			for line, want := range map[string]string{
				"alcove admin reset":                          "reset-password",
				"alcove serve --listen 127.0.0.1:0 --kind=mo": "--kind=movies",
				"alcove serve --data Me":                      "Media",
				"alcove serve --data=Me":                      "--data=Media",
			} {
				words := strings.Split(complete(t, line), ",")
				apptest.Equal(t, line, strings.TrimSuffix(words[len(words)-1], "/"), want)
			}
		})
	}
}
