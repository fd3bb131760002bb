package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// askSecret reads one from the terminal, the same at each prompt, or else a line of standard input.
func askSecret(ctx context.Context, prompts ...string) (string, error) {
	// Were the prompt interrupted, the terminal would go on hiding what is typed.
	if state, err := term.GetState(int(os.Stdin.Fd())); err == nil {
		defer term.Restore(int(os.Stdin.Fd()), state) //nolint:errcheck // there is nothing else to try
	}
	var secret string
	err := untilStopped(ctx, func() (err error) {
		secret, err = readSecret(prompts)
		return err
	})
	if err != nil {
		return "", err
	}
	return secret, nil
}

func readSecret(prompts []string) (secret string, err error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		line, err := bufio.NewReader(os.Stdin).ReadString('\n')
		if errors.Is(err, io.EOF) {
			err = nil
		}
		return strings.TrimRight(line, "\r\n"), err
	}
	for i, prompt := range prompts {
		fmt.Fprint(os.Stderr, prompt)
		typed, err := term.ReadPassword(input)
		if fmt.Fprintln(os.Stderr); err != nil {
			return "", err
		} else if i > 0 && string(typed) != secret {
			return "", errors.New("the two differ, so nothing was changed")
		}
		secret = string(typed)
	}
	return secret, nil
}
