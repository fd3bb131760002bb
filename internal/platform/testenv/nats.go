package testenv

import (
	"net"
	"os/exec"
	"testing"
)

// NATS is a real broker on loopback, which keeps its address from one start to the next.
type NATS struct {
	Address string

	t       testing.TB
	program string
	running *exec.Cmd
}

// NewNATS returns one that has not been started, and is killed when the test ends.
func NewNATS(t testing.TB) *NATS {
	t.Helper()
	program, err := exec.LookPath("/usr/sbin/nats-server") // where Debian has it, off most people's PATH
	if err != nil {
		program = Tool(t, "nats-server")
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	Must(t, free.Close())
	n := &NATS{Address: free.Addr().String(), t: t, program: program}
	t.Cleanup(n.Kill)
	return n
}

// Start starts it with these flags, and waits until it listens.
func (n *NATS) Start(flags ...string) {
	n.t.Helper()
	host, port, _ := net.SplitHostPort(n.Address)
	n.running = exec.Command(n.program, append([]string{"--addr", host, "--port", port, "--store_dir", n.t.TempDir()}, flags...)...)
	Must(n.t, n.running.Start())
	Eventually(n.t, "the broker listened", func() bool {
		connection, err := net.Dial("tcp", n.Address)
		return err == nil && connection.Close() == nil
	})
}

// Kill ends it as kill -9 does.
func (n *NATS) Kill() {
	if n.running != nil {
		_ = n.running.Process.Kill() // it may have ended by itself
		_ = n.running.Wait()
		n.running = nil
	}
}
