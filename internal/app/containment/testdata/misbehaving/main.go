// Misbehaving is a plugin that does whatever its settings name, so that one module serves every case.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"github.com/alcove-library/alcove/sdk"
)

func init() {
	sdk.Serve(sdk.Plugin{
		Health: misbehave,
		OnEvent: func(host *sdk.Host, event sdk.Event) error {
			return host.Report(sdk.Activity{Kind: sdk.ActivityNote, Summary: "It heard of " + event.Play.Work.Title})
		},
	})
}

func main() {}

var (
	hoard [][]byte
	runs  int
)

func misbehave(host *sdk.Host) error {
	var s struct {
		Do, With string
		Size     int
	}
	if err := host.Settings(&s); err != nil {
		return err
	}
	runs++
	filler := strings.Repeat("x", s.Size)
	switch s.Do {
	case "panic":
		panic("an invented fault")
	case "exit":
		os.Exit(0)
	case "recurse":
		return fmt.Errorf("%d", deeper())
	case "loop":
		_ = host.Report(sdk.Activity{Kind: sdk.ActivityRun, Summary: "It has begun."})
		for {
		}
	case "sleep":
		time.Sleep(time.Hour)
	case "hoard":
		for {
			hoard = append(hoard, make([]byte, 8<<20))
		}
	case "print":
		for {
			fmt.Println(filler)
		}
	case "answer":
		return errors.New(filler)
	case "call":
		// It takes no notice of a refusal.
		_ = host.Call(s.With, json.RawMessage("{}"), nil)
	case "pester":
		for {
			_ = host.Call(s.With, json.RawMessage(`{"text": "?", "schema": {"type": "boolean"}}`), nil)
		}
	case "keep record":
		_ = host.PutRecord("hoard", "more", filler)
	case "keep blob":
		_ = host.PutBlob("more", []byte(filler))
	case "keep secret":
		_ = host.PutSecret("more", filler)
	case "fetch":
		response, err := host.Fetch(sdk.HTTPRequest{URL: s.With})
		if err != nil {
			return err
		}
		return host.Report(sdk.Activity{Kind: sdk.ActivityRun, Summary: string(response.Body)})
	case "pry":
		return pry(s.With)
	}
	return nil
}

func deeper() int {
	var frame [64 << 10]byte
	return int(frame[deeper()])
}

// pry fails if it finds anything of the machine: a file of the test's, its listener, its environment or an earlier run.
func pry(with string) error {
	file, listener, _ := strings.Cut(with, "|")
	_, reading := os.ReadFile(file)
	_, listing := os.ReadDir(".")
	_, dialling := net.Dial("tcp", listener)
	if reading == nil || listing == nil || dialling == nil || os.WriteFile(file, nil, 0o600) == nil || len(os.Environ()) > 0 || runs > 1 {
		return sdk.Fail(sdk.ServiceRefused, "It got out: %v, %v, %v, %d variables, %d runs.", reading, listing, dialling, len(os.Environ()), runs)
	}
	return nil
}
