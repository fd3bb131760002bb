package db

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"

	"github.com/alcove-library/alcove/internal/platform/fold"
)

const (
	// busyTimeout covers another process's write, such as `alcove admin` beside a server.
	busyTimeout        = 15 * time.Second
	maxKeptStatements  = 256
	connectionPragmas  = `PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;`
	summaryLengthBytes = 60
)

// conn is one SQLite connection with its prepared statements. It is used
// without database/sql, so that statements stay prepared across transactions
// and values go in and out with no copy between.
type conn struct {
	raw        *sqlite3.Conn
	statements map[statementKey]*statement
	scopes     map[Scope]standIns
}

type statementKey struct {
	scope Scope
	query string
}

func fileURI(path, parameters string) string {
	slashed := filepath.ToSlash(path)
	if !strings.HasPrefix(slashed, "/") {
		slashed = "/" + slashed // a drive letter
	}
	return (&url.URL{Scheme: "file", Path: slashed, RawQuery: parameters}).String()
}

func connect(path string, flags sqlite3.OpenFlag) (*conn, error) {
	raw, err := sqlite3.OpenFlags(path, flags)
	if err != nil {
		return nil, err
	}
	c, err := adopt(raw)
	if err != nil {
		return nil, errors.Join(err, raw.Close())
	}
	return c, nil
}

func adopt(raw *sqlite3.Conn) (*conn, error) {
	if err := errors.Join(raw.BusyTimeout(busyTimeout), fts5.Register(raw), registerFolded(raw), raw.Exec(connectionPragmas)); err != nil {
		return nil, err
	}
	return &conn{raw: raw, statements: map[statementKey]*statement{}, scopes: map[Scope]standIns{}}, nil
}

// registerFolded gives SQL folded(text), which is blind to case, accents and punctuation.
func registerFolded(raw *sqlite3.Conn) error {
	return raw.CreateFunction("folded", 1, sqlite3.DETERMINISTIC|sqlite3.INNOCUOUS, func(result sqlite3.Context, args ...sqlite3.Value) {
		if text := args[0].Text(); args[0].Type() != sqlite3.NULL {
			result.ResultText(cmp.Or(fold.Text(text), text))
		}
	})
}

// Query makes a bare connection a Reader.
func (c *conn) Query(query string, args ...any) Rows {
	return func(visit func(Row) error) error { return c.run("", query, args, visit) }
}

func (c *conn) run(scope Scope, query string, args []any, visit func(Row) error) error {
	// A statement is out of the cache while it runs, so visit may run the same query.
	key := statementKey{scope, query}
	stmt := c.statements[key]
	if stmt == nil {
		prepared, rest, err := c.raw.PrepareFlags(c.scoped(scope, query), sqlite3.PREPARE_PERSISTENT)
		if err != nil {
			return failed(query, err)
		}
		if strings.TrimSpace(rest) != "" {
			return failed(query, errors.Join(errors.New("only one statement can run at a time"), prepared.Close()))
		}
		stmt = &statement{Stmt: prepared, bound: make([]any, prepared.BindCount())}
	} else {
		c.statements[key] = nil
	}
	defer c.keep(key, stmt)

	if err := stmt.bindAll(args); err != nil {
		return failed(query, err)
	}
	for stmt.Step() {
		if visit == nil {
			continue
		}
		if err := visit(Row{stmt.Stmt}); err != nil {
			return err
		}
	}
	if err := stmt.Err(); err != nil {
		return failed(query, err)
	}
	return nil
}

func (c *conn) scoped(scope Scope, query string) string {
	if c.scopes[scope] == nil {
		c.scopes[scope] = scope.standIns()
	}
	return c.scopes[scope].apply(query)
}

func (c *conn) keep(key statementKey, stmt *statement) {
	_ = stmt.Reset() // repeats the error that Step has reported
	if len(c.statements) >= maxKeptStatements {
		c.forgetStatements()
	}
	c.statements[key].close() // nil unless a nested run left its own
	c.statements[key] = stmt
}

func (c *conn) forgetStatements() {
	for _, stmt := range c.statements {
		stmt.close()
	}
	clear(c.statements)
	clear(c.scopes)
}

func (c *conn) close() error {
	c.forgetStatements()
	return c.raw.Close()
}

// failed names the statement by its opening words.
func failed(query string, err error) error {
	summary := strings.Join(strings.Fields(query), " ")
	if len(summary) > summaryLengthBytes {
		summary = summary[:summaryLengthBytes] + "…"
	}
	return fmt.Errorf("%s: %w", summary, err)
}
