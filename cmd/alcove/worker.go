package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/platform/offload"
)

// brokerFlags are those by which a server and its workers reach NATS.
type brokerFlags struct {
	NATS      string `name:"nats" group:"Workers" help:"The NATS server on which heavy work is offered, such as nats://name:password@nas.local:4222." env:"ALCOVE_NATS" placeholder:"URL"`
	NATSCreds string `name:"nats-creds" group:"Workers" help:"A NATS credentials file to sign in with." env:"ALCOVE_NATS_CREDS" placeholder:"FILE"`
	NATSCA    string `name:"nats-ca" group:"Workers" help:"Require TLS of NATS, and trust the certificates in this file." env:"ALCOVE_NATS_CA" placeholder:"FILE"`
	NATSCert  string `name:"nats-cert" group:"Workers" help:"A client certificate to show NATS." env:"ALCOVE_NATS_CERT" placeholder:"FILE"`
	NATSKey   string `name:"nats-key" group:"Workers" help:"That certificate's private key." env:"ALCOVE_NATS_KEY" placeholder:"FILE"`
}

func (f brokerFlags) broker() offload.Broker {
	return offload.Broker{URL: f.NATS, Credentials: f.NATSCreds, CA: f.NATSCA, Cert: f.NATSCert, Key: f.NATSKey}
}

type workerCommand struct {
	Server   string `required:"" help:"The address at which this machine reaches the server, such as http://nas.local:7420." env:"ALCOVE_WORKER_SERVER" placeholder:"URL"`
	ServerCA string `name:"server-ca" help:"Trust the certificates in this file, for a server with HTTPS of its own." env:"ALCOVE_WORKER_SERVER_CA" placeholder:"FILE"`
	Name     string `help:"What Settings calls this worker; the machine's name, if not given." env:"ALCOVE_WORKER_NAME" placeholder:"NAME"`
	Jobs     *int   `help:"How many jobs of each kind to do at once; half the cores, if not given." env:"ALCOVE_WORKER_JOBS" placeholder:"N"`
	Scratch  string `help:"The folder for a job's files while it runs; one in your cache folder, if not given." env:"ALCOVE_WORKER_SCRATCH" placeholder:"DIR"`
	brokerFlags
}

func (c *workerCommand) Validate() error {
	switch {
	case c.NATS == "":
		return errors.New("a worker needs --nats, the same as the server's")
	case c.Jobs != nil && (*c.Jobs < 1 || *c.Jobs > offload.MostSlots):
		return fmt.Errorf("--jobs must be from 1 to %d", offload.MostSlots)
	}
	return cmp.Or(c.broker().Check(), offload.CheckServer(c.Server))
}

func (c *workerCommand) Run(ctx context.Context) error {
	machine, _ := os.Hostname() // there is a default for either
	cache, _ := os.UserCacheDir()
	return offload.Worker{
		Broker: c.broker(), Server: c.Server, ServerCA: c.ServerCA, Name: cmp.Or(c.Name, machine, "worker"), Version: currentVersion(),
		Slots:    *cmp.Or(c.Jobs, new(max(runtime.GOMAXPROCS(0)/2, 1))),
		Scratch:  cmp.Or(c.Scratch, filepath.Join(cmp.Or(cache, os.TempDir()), "alcove")),
		Handlers: app.HeavyWork(), Log: slog.New(slog.NewTextHandler(os.Stderr, nil)),
	}.Run(ctx)
}
