package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// Format is the version of the stored format: the number of the last
// migration, which in SQLite also sets it as user_version.
const Format = 2

//go:embed migrations
var migrations embed.FS

func checkFormat(version int) error {
	if version > Format {
		return fmt.Errorf("it has format %d, and this webai reads up to format %d: upgrade webai", version, Format)
	}
	return nil
}

// migrate takes no lock; its callers hold one.
func migrate(ctx context.Context, db *sql.DB, postgres bool) error {
	dialect, folder := goose.DialectSQLite3, "migrations/sqlite"
	options := []goose.ProviderOption{goose.WithDisableGlobalRegistry(true), goose.WithTableName("webai_format")}
	if postgres {
		dialect, folder = goose.DialectPostgres, "migrations/postgres"
	}
	files, err := fs.Sub(migrations, folder)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, files, options...)
	if err != nil {
		return err
	}
	version, err := provider.GetDBVersion(ctx)
	if err != nil {
		return err
	}
	if err := checkFormat(int(version)); err != nil || version == Format {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
