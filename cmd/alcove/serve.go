package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/alcove-library/alcove/internal/app"
	"github.com/alcove-library/alcove/internal/feature/convert"
	"github.com/alcove-library/alcove/internal/feature/scan"
	"github.com/alcove-library/alcove/internal/feature/signin"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/httpx"
)

type serveCommand struct {
	folderFlags
	storeFlags
	Listen      string        `help:"The address to serve on." env:"ALCOVE_LISTEN" default:":7420" placeholder:"ADDR"`
	RescanEvery time.Duration `help:"How often to scan everything, for network shares that announce no change; 0 for never." env:"ALCOVE_RESCAN_EVERY" default:"1h"`
	ViewRoot    string        `env:"ALCOVE_VIEW_ROOT" placeholder:"DIR" help:"Where uploaded and shared photos are kept. It is remembered; until it is named, they are in the data folder."`
	LowDiskGB   float64       `name:"low-disk-gb" help:"Warn when a disk that Alcove writes to has fewer gigabytes free than this, and under a tenth; 0 for never." env:"ALCOVE_LOW_DISK_GB" default:"10" placeholder:"N"`

	ConvertJobs    int     `help:"How many pieces of video to encode at once." env:"ALCOVE_CONVERT_JOBS" default:"1" placeholder:"N"`
	ConvertCacheGB float64 `name:"convert-cache-gb" help:"How many gigabytes of converted video to keep." env:"ALCOVE_CONVERT_CACHE_GB" default:"10" placeholder:"N"`
	CopiesGB       float64 `name:"copies-gb" help:"How many gigabytes of offline copies to keep." env:"ALCOVE_COPIES_GB" default:"500" placeholder:"N"`
	CopiesDays     int     `help:"How many days to keep an offline copy." env:"ALCOVE_COPIES_DAYS" default:"30" placeholder:"N"`

	AllowLoopbackReceivers bool `help:"Let webhooks and notifications go to programs on this computer." env:"ALCOVE_ALLOW_LOOPBACK_RECEIVERS"`

	PublicURL    string   `name:"public-url" group:"Proxies and HTTPS" help:"The address by which others reach Alcove. Its path is the base path." env:"ALCOVE_PUBLIC_URL" placeholder:"URL"`
	BasePath     string   `group:"Proxies and HTTPS" help:"Serve under this path, such as /alcove." env:"ALCOVE_BASE_PATH" placeholder:"PATH"`
	AllowedHost  []string `group:"Proxies and HTTPS" help:"Another name to answer to, such as media.example.com or *.example.com." env:"ALCOVE_ALLOWED_HOST" placeholder:"NAME"`
	ProxyListen  string   `group:"Proxies and HTTPS" help:"A second address, for a proxy, on which every request counts as from outside." env:"ALCOVE_PROXY_LISTEN" placeholder:"ADDR"`
	TrustedProxy []string `group:"Proxies and HTTPS" help:"An address or network whose forwarding headers count on that port." env:"ALCOVE_TRUSTED_PROXY" placeholder:"ADDR"`
	TLSCert      string   `name:"tls-cert" group:"Proxies and HTTPS" help:"Serve HTTPS with this certificate chain, which is read again when it changes." env:"ALCOVE_TLS_CERT" placeholder:"FILE"`
	TLSKey       string   `name:"tls-key" group:"Proxies and HTTPS" help:"The certificate's private key." env:"ALCOVE_TLS_KEY" placeholder:"FILE"`

	brokerFlags
}

func (c *serveCommand) reach() httpx.Reach {
	return httpx.Reach{
		Listen: c.Listen, ProxyListen: c.ProxyListen, TrustedProxies: c.TrustedProxy, AllowedHosts: c.AllowedHost,
		PublicURL: c.PublicURL, BasePath: c.BasePath, TLSCert: c.TLSCert, TLSKey: c.TLSKey,
	}
}

func (c *serveCommand) Validate() error {
	if c.ConvertJobs < 1 {
		return errors.New("--convert-jobs must be 1 or more")
	}
	if !(c.ConvertCacheGB >= 0 && c.ConvertCacheGB <= 1e6) {
		return errors.New("--convert-cache-gb must be from 0 to 1000000")
	}
	if !(c.CopiesGB >= 0 && c.CopiesGB <= 1e6) {
		return errors.New("--copies-gb must be from 0 to 1000000")
	}
	if !(c.LowDiskGB >= 0 && c.LowDiskGB <= 1e6) {
		return errors.New("--low-disk-gb must be from 0 to 1000000")
	}
	if c.CopiesDays < 1 || c.CopiesDays > 3650 {
		return errors.New("--copies-days must be from 1 to 3650")
	}
	return cmp.Or(c.reach().Check(), c.broker().Check())
}

func watching(rescanEvery time.Duration) scan.Watching {
	return scan.Watching{Settle: 2 * time.Second, Poll: time.Minute, Rescan: rescanEvery}
}

func (c *serveCommand) Run(ctx context.Context) error {
	additions, err := app.PlanFolders(c.Folders, string(c.Kind))
	if err != nil {
		return err
	}
	// SQLite's memory is outside Go's heap, which is so small that at the usual setting a busy server collects it many times a second.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	display := newScanDisplay(os.Stderr)
	config := c.config()
	config.Exclusive, config.OnScan, config.Reach = true, display.summariseChanges, c.reach()
	config.ViewRoot, config.LowDiskBytes = c.ViewRoot, int64(c.LowDiskGB*1e9)
	config.Receivers.AllowLoopback, config.Broker = c.AllowLoopbackReceivers, c.broker()
	config.Converting = convert.Limits{Jobs: c.ConvertJobs, CacheBytes: int64(c.ConvertCacheGB * 1e9)}
	config.Copying = convert.CopyLimits{Bytes: int64(c.CopiesGB * 1e9), Keep: time.Duration(c.CopiesDays) * 24 * time.Hour}
	var ports app.Ports
	defer func() { ports.Close() }()
	return app.Reopening(ctx, config, func(a *app.App, reopened bool) (err error) {
		if reopened {
			fmt.Println("Alcove has opened its store again, as a restore requires.")
		} else if ports, err = app.Listen(c.Listen, c.ProxyListen); err != nil {
			return err
		} else if err := a.AddFolders(ctx, additions); err != nil {
			return err
		}
		if err := printWayIn(ctx, a, address(a, ports)); err != nil {
			return err
		}
		defer display.follow(a.Scanner)()
		return a.Serve(ctx, ports, watching(c.RescanEvery))
	})
}

// printWayIn prints the setup link of a new store, the sign-in link of an Owner
// who has no password, or else the addresses alone. Neither link works through a
// proxy, so both keep to this computer's address.
func printWayIn(ctx context.Context, a *app.App, address string) error {
	var wayIn string
	err := a.Store.Write(ctx, "", func(tx *db.Tx) error {
		if code, err := signin.NewSetupCode(tx); !errors.Is(err, signin.ErrSetUp) {
			wayIn = fmt.Sprintf("To set Alcove up, open this link within %.0f minutes:\n\n  %s/setup?code=%s\n",
				signin.SetupCodeLifetime.Minutes(), address, code)
			return err
		}
		if token, err := signin.NewOwnerLink(tx); !errors.Is(err, signin.ErrSetUp) {
			wayIn = fmt.Sprintf("To sign in, open this link on this computer:\n\n  %s/sign-in?token=%s\n", address, token)
			return err
		}
		wayIn = "Alcove is at " + address
		if public := a.Gate.Settings().PublicURL(); public != "" {
			wayIn += " and " + public
		}
		return nil
	})
	if err == nil {
		fmt.Println(wayIn)
	}
	return err
}

// address is where a browser on this computer finds Alcove.
func address(a *app.App, ports app.Ports) string {
	at := ports.Main.Addr().(*net.TCPAddr)
	host := at.IP.String()
	if at.IP.IsUnspecified() {
		host = "localhost"
	}
	scheme := "http://"
	if a.Gate.TLS() != nil {
		scheme = "https://"
	}
	return scheme + net.JoinHostPort(host, strconv.Itoa(at.Port)) + a.Gate.Settings().BasePath
}
